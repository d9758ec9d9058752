//! What is out there: the ground, the bodies on it, and what can be seen and heard.

pub mod actors;
pub(crate) mod census;
pub(crate) mod corpses;
pub mod nav;
pub mod rays;
pub mod sounds;
pub mod spatial;
pub mod spots;
