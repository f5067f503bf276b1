//! The library on a real device, through its public API alone. A software driver will do.
//!
//! The tests are one program so that they share a device, its compiled pipelines and the lit worlds.

mod accuracy;
mod billboards;
mod blur;
mod cameras;
mod cloud_hosts;
mod cloud_motion;
mod cloud_shadows;
mod cloud_shapes;
mod compositing;
mod depth;
mod endurance;
mod exclusions;
mod exports;
mod fog_volumes;
mod frost;
mod gameplay;
mod glare;
mod harness;
mod lamp_styles;
mod lamps;
mod layer_light;
mod lights;
mod occlusion;
mod particles;
mod post;
mod properties;
mod queries;
mod robustness;
mod shafts;
mod signals;
mod stereo;
mod traffic;
mod transparents;
mod views;
mod volumes;
mod water;
mod work;
