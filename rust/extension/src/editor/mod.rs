//! What the addon adds to the editor. Gizmos and the debugger tab are GDScript, in the addon's
//! `editor` folder, since scripts survive a reload of this library and its own objects may not.

mod model_fitter;
mod plugin;
