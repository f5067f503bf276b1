//! Results on their way back from the GPU.

use super::{Buffer, Command, Recording};
use std::fmt;
use std::sync::{Arc, OnceLock};

/// A result that arrives after the encoder has been submitted, has run, and the device has been polled, as any later
/// submission does. Nothing waits for it. If the device is lost it never arrives.
#[derive(Debug)]
pub struct Pending<T>(Arc<OnceLock<T>>);

impl<T> Pending<T> {
    /// The result, if it has arrived.
    pub fn get(&self) -> Option<&T> {
        self.0.get()
    }
}

/// Hands a buffer's bytes to whoever asked for them.
#[derive(Clone)]
pub struct Delivery(pub Arc<Deliver>);

type Deliver = dyn Fn(&[u8]) + Send + Sync;

impl fmt::Debug for Delivery {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("Delivery")
    }
}

impl Recording {
    pub fn read_back<T: Send + Sync + 'static>(
        &mut self,
        buffer: Buffer,
        decode: impl Fn(&[u8]) -> T + Send + Sync + 'static,
    ) -> Pending<T> {
        let slot = Arc::new(OnceLock::new());
        let pending = Pending(slot.clone());
        let delivery = Delivery(Arc::new(move |bytes| _ = slot.set(decode(bytes))));
        self.commands.push(Command::ReadBack { buffer, delivery });
        pending
    }
}
