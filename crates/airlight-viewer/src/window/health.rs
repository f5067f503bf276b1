//! Turns a lost device, or one that is out of memory, into an error.
//!
//! wgpu reports both through callbacks and carries on, and it or egui then panics at the next upload. No check between
//! calls could come in time, so that panic is caught.

use crate::Error;
use std::{
    panic::{self, AssertUnwindSafe},
    sync::{Arc, OnceLock},
};

/// What a device has reported. Clones share it.
#[derive(Clone, Default)]
pub struct Health {
    /// The first error after which the window can go on.
    complaint: Arc<OnceLock<String>>,
    /// The first after which it cannot.
    failure: Arc<OnceLock<Failure>>,
}

enum Failure {
    Lost { reason: String },
    OutOfMemory,
}

impl Health {
    pub fn watch(&self, device: &wgpu::Device) {
        let Self { complaint, failure } = self.clone();
        device.on_uncaptured_error(Arc::new(move |error| match error {
            wgpu::Error::OutOfMemory { .. } => _ = failure.set(Failure::OutOfMemory),
            error => _ = complaint.set(format!("the GPU failed: {error}")),
        }));
        let failure = self.failure.clone();
        device.set_device_lost_callback(move |_, reason| _ = failure.set(Failure::Lost { reason }));
    }

    pub fn complaint(&self) -> Option<&str> {
        self.complaint.get().map(String::as_str)
    }

    /// Keeps the panics that follow a failure off standard error, for the rest of the process.
    pub fn hush_panics(&self) {
        let (failure, usual) = (self.failure.clone(), panic::take_hook());
        panic::set_hook(Box::new(move |panic| {
            if failure.get().is_none() {
                usual(panic);
            }
        }));
    }

    /// Gives the device's failure in place of whatever came of `work`. Any other panic goes on.
    pub fn guard<T>(&self, work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        let outcome = panic::catch_unwind(AssertUnwindSafe(work));
        match self.failure.get() {
            Some(Failure::Lost { reason }) => Err(Error::DeviceLost(reason.clone())),
            Some(Failure::OutOfMemory) => Err(Error::OutOfMemory),
            None => outcome.unwrap_or_else(|panic| panic::resume_unwind(panic)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::canvas::tests::device;

    #[test]
    fn a_panic_becomes_an_error_only_once_the_device_is_lost() {
        let ((device, _queue), health) = (device(), Health::default());
        health.watch(&device);
        let stumble = || health.guard::<()>(|| panic!("no staging buffer"));
        assert!(panic::catch_unwind(AssertUnwindSafe(stumble)).is_err());
        assert!(health.guard(|| Ok(())).is_ok());

        device.destroy();
        _ = device.poll(wgpu::PollType::wait_indefinitely());
        assert!(matches!(stumble(), Err(Error::DeviceLost(_))));
        assert!(matches!(health.guard(|| Ok(())), Err(Error::DeviceLost(_))));
    }
}
