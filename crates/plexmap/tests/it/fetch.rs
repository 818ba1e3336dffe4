//! `fetch`, against a server that each test starts on loopback. The built-in catalogue is never used here.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::process::Command;
use std::sync::{Arc, Mutex};

use crate::scratch::Scratch;

const CORUM: &str = "ComplexName\tsubunits(Gene name)\none\tA;B\n";

struct Site {
    scratch: Scratch,
    requests: Arc<Mutex<Vec<String>>>,
}

impl Site {
    /// Serves a catalogue of `(name, kind)`. A source's name says how the server treats it.
    fn with(sources: &[(&str, &str)]) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap();
        let entry = |(name, kind): &(&str, &str)| {
            let fields = format!(
                "name = '{name}'\nkind = '{kind}'\nurl = 'http://{address}/{name}'\nfile = '{name}.txt'"
            );
            format!("[[source]]\n{fields}\ncredit = 'The {name} lab'\nlicence = 'CC0'\n")
        };
        let scratch = Scratch::with(&[("catalogue.toml", &sources.iter().map(entry).collect::<String>())]);
        let site = Self { scratch, requests: Arc::default() };
        let requests = site.requests.clone();
        std::thread::spawn(move || serve(&listener, &requests));
        site
    }

    /// Runs `fetch`, expecting the exit code `code`, and gives all that it prints.
    #[track_caller]
    fn fetch(&self, code: i32, more: &[&str]) -> String {
        let mut command = Command::new(env!("CARGO_BIN_EXE_plexmap"));
        command.current_dir(self.scratch.path(".")).args([
            "fetch",
            "--catalogue",
            "catalogue.toml",
            "--out",
            "public",
        ]);
        for proxy in ["all_proxy", "http_proxy", "https_proxy"] {
            command.env_remove(proxy).env_remove(proxy.to_uppercase());
        }
        let output = command.args(more).output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(code), "{text}");
        text
    }

    fn asked(&self, name: &str) -> usize {
        self.requests.lock().unwrap().iter().filter(|asked| *asked == name).count()
    }

    fn files(&self) -> Vec<String> {
        let entries = std::fs::read_dir(self.scratch.path("public")).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }
}

fn serve(listener: &TcpListener, requests: &Mutex<Vec<String>>) {
    let mut held = Vec::new();
    for mut stream in listener.incoming().flatten() {
        let head: Vec<String> = BufReader::new(&stream)
            .lines()
            .map_while(Result::ok)
            .take_while(|line| !line.is_empty())
            .collect();
        let name = head[0].split(['/', ' ']).nth(2).unwrap().to_owned();
        let mut requests = requests.lock().unwrap();
        let (status, body, unsent) = match &*name {
            "flaky" if !requests.contains(&name) => (503, "", 0),
            "flaky" => (200, "bait\tprey\nA\tB\nB\tA\n", 0),
            "corum" | "second" => (200, CORUM, 0),
            "go" => (
                200,
                "format-version: 1.2\n\n[Term]\nid: GO:0000001\nname: a\nnamespace: cellular_component\n",
                0,
            ),
            "page" => (200, "<!DOCTYPE html><html>We have moved</html>", 0),
            "json" => (200, "{\n \"detail\": \"file not found\",\n \"code\": 404\n}\n", 0),
            "words" => (200, "Service temporarily unavailable\n", 0),
            "busy" | "closed" if !requests.contains(&name) => (429, "", 0),
            "busy" => (200, CORUM, 0),
            "short" | "silent" => (200, CORUM, 99),
            _ => (404, "", 0),
        };
        requests.push(name.clone());
        let length = body.len() + unsent;
        let wait = match &*name {
            "busy" => "2",
            "closed" => "Fri, 01 Jan 2100 00:00:00 GMT",
            _ => "0",
        };
        write!(stream, "HTTP/1.1 {status} X\r\nRetry-After: {wait}\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n{body}")
            .unwrap();
        held.extend((name == "silent").then_some(stream));
    }
}

#[test]
fn sources_are_fetched_once_and_the_config_works() {
    let site =
        Site::with(&[("corum", "reference"), ("second", "reference"), ("flaky", "apms"), ("go", "ontology")]);
    let text = site.fetch(0, &[]);
    assert!(text.contains("The flaky lab") && text.contains("licence: CC0"), "{text}");
    assert!(site.scratch.output("check public/plexmap.toml").contains("flaky (AP-MS): 2 proteins"));
    let edited = site.scratch.read("public/plexmap.toml") + "# mine\n";
    site.scratch.write("public/plexmap.toml", &edited);
    assert!(site.fetch(0, &[]).contains("plexmap-2.toml"));
    assert_eq!(
        (site.asked("corum"), site.asked("flaky"), site.scratch.read("public/plexmap.toml")),
        (1, 2, edited)
    );
    site.fetch(0, &["--refresh", "--only", "corum"]);
    assert_eq!((site.asked("corum"), site.asked("flaky")), (2, 2));
}

#[test]
fn failed_downloads_are_explained_retried_a_bounded_number_of_times_and_leave_nothing() {
    let site =
        Site::with(&["corum", "page", "short", "gone", "json", "words"].map(|name| (name, "reference")));
    let text = site.fetch(1, &[]);
    assert!(
        ["web page", "404", "in JSON", "Service temporarily", "short (public"]
            .iter()
            .all(|part| text.contains(part)),
        "{text}"
    );
    assert_eq!(["page", "short", "gone"].map(|name| site.asked(name)), [1, 3, 1]);
    assert!(site.scratch.read("public/plexmap.toml").contains("reference = \"corum.txt\""));
    assert_eq!(site.files(), ["corum.txt", "plexmap.toml"]);
}

#[test]
fn a_server_is_left_alone_for_as_long_as_it_asks() {
    let site = Site::with(&[("busy", "reference"), ("closed", "reference")]);
    let text = site.fetch(1, &[]);
    assert!(text.contains("again in 2.0 s") && text.contains("asks for a wait of"), "{text}");
    assert_eq!(["busy", "closed"].map(|name| site.asked(name)), [2, 1]);
    assert_eq!(site.files(), ["busy.txt", "plexmap.toml"]);
}

#[test]
fn a_server_that_falls_silent_times_out() {
    let site = Site::with(&[("silent", "reference")]);
    assert!(site.fetch(1, &["--timeout", "1"]).contains("timeout"));
    assert_eq!(site.files(), [""; 0]);
}

#[test]
fn listing_and_a_faulty_catalogue_download_nothing() {
    let site = Site::with(&[("corum", "reference")]);
    assert!(site.fetch(0, &["--list"]).contains("The corum lab"));
    assert!(site.fetch(1, &["--only", "corun"]).contains("there are corum"));
    site.scratch.write(
        "catalogue.toml",
        &site.scratch.read("catalogue.toml").replace("'corum.txt'", "'../corum.txt'"),
    );
    assert!(site.fetch(1, &[]).contains("plain name"));
    assert_eq!(site.asked("corum"), 0);
}
