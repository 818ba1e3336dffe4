//! One download, with timeouts, a limit on its size, and a few retries.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, bail, ensure};
use plexmap_io::{folder, limits};
use ureq::Body;
use ureq::http::Response;
use ureq::tls::{PemItem, RootCerts, TlsConfig, parse_pem};

const ATTEMPTS: u32 = 3;
const FIRST_PAUSE: Duration = Duration::from_millis(500);
/// A server that asks for a longer wait is not waited for.
const LONGEST_PAUSE: Duration = Duration::from_mins(5);
/// Ends a download that trickles in just fast enough never to stall.
const LONGEST: Duration = Duration::from_hours(2);

pub struct Client(ureq::Agent);

impl Client {
    /// `patience` is the longest wait for a connection, or for the next bytes.
    pub fn new(patience: Duration) -> Result<Self> {
        #[expect(deprecated, reason = "ring has no post-quantum key exchange, and these files are public")]
        let provider = rustls::crypto::ring::default_provider();
        let tls =
            TlsConfig::builder().root_certs(roots()?).unversioned_rustls_crypto_provider(Arc::new(provider));
        let config = ureq::Agent::config_builder()
            .tls_config(tls.build())
            .user_agent(concat!("plexmap/", env!("CARGO_PKG_VERSION")))
            .http_status_as_error(false)
            .timeout_resolve(Some(patience))
            .timeout_connect(Some(patience))
            .timeout_per_read(Some(patience))
            .timeout_per_write(Some(patience))
            .timeout_global(Some(LONGEST));
        Ok(Self(config.build().into()))
    }

    pub fn download(&self, url: &str, path: &Path) -> Result<()> {
        for attempt in 1.. {
            let response = self.0.get(url).call();
            let asked = response.as_ref().ok().and_then(retry_after).unwrap_or_default();
            let error = match response.and_then(|response| save(response, path)) {
                Ok(()) => break,
                Err(error) if attempt < ATTEMPTS && may_pass(&error) => error,
                Err(error) => bail!(error),
            };
            ensure!(asked <= LONGEST_PAUSE, "{error}; the server asks for a wait of {} s", asked.as_secs());
            let pause = asked.max(FIRST_PAUSE * attempt * attempt);
            log::warn!("{url}: {error}; trying again in {:.1} s", pause.as_secs_f64());
            std::thread::sleep(pause);
        }
        refuse_message(path)
    }
}

/// The system's own certificates include those of an institute's proxy. Its verifier reads `SSL_CERT_FILE` only on
/// Linux.
fn roots() -> Result<RootCerts> {
    let Some(file) = std::env::var_os("SSL_CERT_FILE").filter(|file| !file.is_empty()) else {
        return Ok(RootCerts::PlatformVerifier);
    };
    let context = || format!("SSL_CERT_FILE, {}", file.display());
    let mut certificates = Vec::new();
    for item in parse_pem(&std::fs::read(&file).with_context(context)?) {
        if let PemItem::Certificate(certificate) = item.with_context(context)? {
            certificates.push(certificate);
        }
    }
    ensure!(!certificates.is_empty(), "{}, holds no certificate in PEM format", context());
    Ok(certificates.into())
}

/// In seconds, or as a date.
fn retry_after(response: &Response<Body>) -> Option<Duration> {
    let text = response.headers().get("retry-after")?.to_str().ok()?;
    let until_date = || httpdate::parse_http_date(text).ok()?.duration_since(SystemTime::now()).ok();
    text.parse().ok().map(Duration::from_secs).or_else(until_date)
}

fn save(response: Response<Body>, path: &Path) -> Result<(), ureq::Error> {
    if response.status() != 200 {
        return Err(ureq::Error::StatusCode(response.status().as_u16()));
    }
    let body = response.into_body();
    if body.content_length().is_some_and(|length| length > limits::FILE_BYTES) {
        return Err(ureq::Error::BodyExceedsLimit(limits::FILE_BYTES));
    }
    let mut file = File::create(path)?;
    io::copy(&mut body.into_with_config().limit(limits::FILE_BYTES).reader(), &mut file)?;
    Ok(folder::sync(&file)?)
}

/// Servers send errors with status 200 too, and almost any text reads as a list of complexes.
fn refuse_message(path: &Path) -> Result<()> {
    let mut file = BufReader::new(File::open(path)?);
    let start = String::from_utf8_lossy(file.fill_buf()?);
    let start = start.trim_start_matches('\u{feff}').trim();
    let what = match start.chars().next() {
        Some('<') => "a web page",
        Some('{') => "a message in JSON",
        // A packed file has zeros in its header.
        _ if start.len() < 1000
            && !start.contains('\0')
            && (start.lines().count() < 2 || start.to_lowercase().starts_with("error")) =>
        {
            "a message"
        }
        _ => return Ok(()),
    };
    bail!("the server sent {what}, not data: {:?}", start.chars().take(100).collect::<String>())
}

/// Whether another attempt could fare better.
fn may_pass(error: &ureq::Error) -> bool {
    match error {
        ureq::Error::StatusCode(status) => matches!(status, 202 | 408 | 429 | 500..),
        ureq::Error::Io(error) => error.kind() != io::ErrorKind::StorageFull,
        ureq::Error::Timeout(_) | ureq::Error::ConnectionFailed | ureq::Error::Protocol(_) => true,
        _ => false,
    }
}
