//! What a user finds in an output folder after runs that succeed, fail or are killed.

use std::fs;
use std::io;
use std::path::Path;

use plexmap_io::folder::{Kind, Results, RunFolder, sha256_files, write_file};
use plexmap_io::{Error, Result};
use tempfile::tempdir;

const MODEL: Kind = Kind { name: "model", version: 1 };
const OUTPUTS: [&str; 3] = ["complexes.txt", "figures/sizes.svg", "run.json"];

/// A run, all but published, whose model and outputs hold `text`.
fn unpublished(dir: &Path, text: &str) -> Result<RunFolder> {
    let folder = RunFolder::take(dir, &[], &OUTPUTS)?;
    folder.stage(MODEL, text, || Ok::<_, Error>(text.to_owned()))?;
    OUTPUTS.iter().try_for_each(|name| folder.write(name, |out| out.write_all(text.as_bytes())))?;
    Ok(folder)
}

fn run(dir: &Path, text: &str) -> Result<()> {
    unpublished(dir, text)?.publish()
}

fn assert_holds(dir: &Path, text: &str) {
    assert_eq!(Results::open(dir).unwrap().load::<String>(MODEL).unwrap(), text);
    for name in OUTPUTS {
        assert_eq!(fs::read_to_string(dir.join(name)).unwrap(), text);
    }
}

fn assert_fails<T>(result: Result<T>, words: &str) {
    let message = format!("{:?}", result.err().map(|error| error.to_string()));
    assert!(message.contains(words), "{message}");
}

#[test]
fn a_failed_run_leaves_the_earlier_one_and_its_rerun_resumes() {
    let dir = tempdir().unwrap();
    run(dir.path(), "first").unwrap();
    let failing = unpublished(dir.path(), "second").unwrap();
    assert!(failing.write("run.json", |_| Err(io::ErrorKind::StorageFull.into())).is_err());
    drop(failing);
    assert_holds(dir.path(), "first");

    let folder = RunFolder::take(dir.path(), &[], &OUTPUTS).unwrap();
    let stage = |key| folder.stage(MODEL, key, || Ok::<_, Error>("fresh".to_owned())).unwrap();
    assert!(stage("second").reused && stage("second").value == "second");
    assert!(!stage("third").reused);
    drop(folder);
    run(dir.path(), "fourth").unwrap();
    assert_holds(dir.path(), "fourth");
    assert_eq!(fs::read_dir(dir.path().join("plexmap-store")).unwrap().count(), 3, "lock, manifest, model");
}

#[test]
fn a_kill_at_any_step_of_publishing_is_finished_by_the_next_command() {
    for steps_done in 0..=2 * OUTPUTS.len() + 1 {
        let dir = tempdir().unwrap();
        let (root, store) = (dir.path(), dir.path().join("plexmap-store"));
        let (ready, manifest) = (store.join("ready"), "manifest.json");
        let elsewhere = tempdir().unwrap();
        run(elsewhere.path(), "new").unwrap();
        run(root, "old").unwrap();
        let killed = unpublished(root, "new").unwrap();
        fs::rename(store.join("staging"), &ready).unwrap();
        fs::copy(elsewhere.path().join("plexmap-store").join(manifest), ready.join(manifest)).unwrap();
        drop(killed);

        let removals = OUTPUTS.iter().rev().map(|name| fs::remove_file(root.join(name)));
        let switch = std::iter::once_with(|| fs::rename(ready.join(manifest), store.join(manifest)));
        let moves = OUTPUTS.iter().map(|name| fs::rename(ready.join(name), root.join(name)));
        removals.chain(switch).chain(moves).take(steps_done).for_each(|step| step.unwrap());
        assert_holds(root, "new");
    }
}

#[test]
fn two_runs_cannot_share_a_folder() {
    let dir = tempdir().unwrap();
    let first = unpublished(dir.path(), "first").unwrap();
    assert_fails(run(dir.path(), "second"), "in use by another plexmap");
    assert_fails(Results::open(dir.path()), "has not finished");
    first.publish().unwrap();
    run(dir.path(), "second").unwrap();
}

#[test]
fn foreign_files_and_inputs_are_never_overwritten() {
    let dir = tempdir().unwrap();
    let (theirs, beside) = (dir.path().join("complexes.txt"), dir.path().join("notes.txt"));
    fs::write(&theirs, "theirs").unwrap();
    assert_fails(run(dir.path(), "ours"), "not written by plexmap");
    fs::rename(&theirs, &beside).unwrap();
    run(dir.path(), "ours").unwrap();
    assert_eq!(fs::read_to_string(&beside).unwrap(), "theirs");

    let inputs = [dir.path().join("figures/../complexes.txt")];
    assert_fails(RunFolder::take(dir.path(), &inputs, &OUTPUTS), "is an input");
    assert_fails(RunFolder::take(dir.path(), &inputs, &[]).unwrap().publish(), "is an input");
    assert_fails(write_file(&theirs, &inputs, |_| Ok(())), "is an input");
    assert_fails(run(&beside, "ours"), "is a file");
    assert_holds(dir.path(), "ours");
}

#[test]
fn an_amendment_changes_only_what_it_names() {
    let dir = tempdir().unwrap();
    run(dir.path(), "old").unwrap();
    let folder = RunFolder::amend(dir.path(), &[]).unwrap();
    folder.withdraw("figures/");
    folder.write("complexes.txt", |out| out.write_all(b"new")).unwrap();
    folder.publish().unwrap();
    let found = OUTPUTS.map(|name| fs::read_to_string(dir.path().join(name)).ok());
    assert_eq!(found, [Some("new".into()), None, Some("old".into())]);
    assert_eq!(Results::open(dir.path()).unwrap().load::<String>(MODEL).unwrap(), "old");
}

#[test]
fn a_damaged_model_is_an_error_to_read_and_is_made_again_by_a_run() {
    let dir = tempdir().unwrap();
    run(dir.path(), "first").unwrap();
    let results = Results::open(dir.path()).unwrap();
    let model = results.files().pop().unwrap();
    fs::write(&model, &fs::read(&model).unwrap()[..24]).unwrap();
    assert_fails(results.load::<String>(MODEL), "damaged");
    run(dir.path(), "first").unwrap();
    assert_holds(dir.path(), "first");
}

#[test]
fn a_file_is_written_whole_or_not_at_all() {
    let dir = tempdir().unwrap();
    let (path, plain) = (dir.path().join("with space/out.tsv"), dir.path().join("plain"));
    write_file(&path, &[], |out| out.write_all(b"abc")).unwrap();
    let full = write_file(&path, &[], |out| {
        out.write_all(&[0; 1 << 20])?;
        Err(io::ErrorKind::StorageFull.into())
    });
    assert_fails(full, "out.tsv");
    assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);
    fs::write(&plain, "").unwrap();
    assert_eq!(path.metadata().unwrap().permissions(), plain.metadata().unwrap().permissions());
    let abc = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    assert_eq!(sha256_files(&[path]).unwrap(), [abc]);
}

#[test]
#[cfg(unix)]
fn a_pipe_is_written_to_directly() {
    use std::os::fd::AsRawFd;
    let (reader, writer) = io::pipe().unwrap();
    let path = format!("/dev/fd/{}", writer.as_raw_fd());
    write_file(Path::new(&path), &[], |out| out.write_all(b"abc")).unwrap();
    drop(writer);
    assert_eq!(io::read_to_string(reader).unwrap(), "abc");
}
