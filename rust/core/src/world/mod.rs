//! What is out there: the ground, the bodies on it, and what can be seen and heard.

pub mod actors;
pub mod nav;
pub mod rays;
pub mod sounds;
pub mod spatial;
