//! One download, with timeouts, a limit on its size, and a few retries.

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use plexmap_io::limits;
use ureq::tls::{RootCerts, TlsConfig};

const ATTEMPTS: u32 = 3;
const FIRST_PAUSE: Duration = Duration::from_millis(500);
/// Ends a download that trickles in just fast enough never to stall.
const LONGEST: Duration = Duration::from_hours(2);

pub struct Client(ureq::Agent);

impl Client {
    /// `patience` is the longest wait for a connection, or for the next bytes.
    pub fn new(patience: Duration) -> Self {
        #[expect(deprecated, reason = "ring has no post-quantum key exchange, and these files are public")]
        let provider = rustls::crypto::ring::default_provider();
        // The system's own certificates include those of an institute's proxy.
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(Arc::new(provider));
        let config = ureq::Agent::config_builder()
            .tls_config(tls.build())
            .user_agent(concat!("plexmap/", env!("CARGO_PKG_VERSION")))
            .timeout_resolve(Some(patience))
            .timeout_connect(Some(patience))
            .timeout_per_read(Some(patience))
            .timeout_per_write(Some(patience))
            .timeout_global(Some(LONGEST));
        Self(config.build().into())
    }

    pub fn download(&self, url: &str, path: &Path) -> Result<(), ureq::Error> {
        for attempt in 1..ATTEMPTS {
            match self.attempt(url, path) {
                Err(error) if may_pass(&error) => log::warn!("{url}: {error}; trying again"),
                outcome => return outcome,
            }
            std::thread::sleep(FIRST_PAUSE * attempt * attempt);
        }
        self.attempt(url, path)
    }

    fn attempt(&self, url: &str, path: &Path) -> Result<(), ureq::Error> {
        let body = self.0.get(url).call()?.into_body();
        if body.content_length().is_some_and(|length| length > limits::FILE_BYTES) {
            return Err(ureq::Error::BodyExceedsLimit(limits::FILE_BYTES));
        }
        let mut file = File::create(path)?;
        io::copy(&mut body.into_with_config().limit(limits::FILE_BYTES).reader(), &mut file)?;
        Ok(file.sync_all()?)
    }
}

/// Whether another attempt could fare better.
fn may_pass(error: &ureq::Error) -> bool {
    match error {
        ureq::Error::StatusCode(status) => matches!(status, 408 | 429 | 500..),
        ureq::Error::Io(error) => error.kind() != io::ErrorKind::StorageFull,
        ureq::Error::Timeout(_) | ureq::Error::ConnectionFailed | ureq::Error::Protocol(_) => true,
        _ => false,
    }
}
