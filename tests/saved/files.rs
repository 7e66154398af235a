//! A path holds a whole file, or the one that it held before.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use opcode::Error;
use opcode::saved::{read_file, write_file};

use crate::{MODEL_V1, WORLD_V1};

fn empty_folder(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    folder
}

#[track_caller]
fn kind_of<T: std::fmt::Debug>(result: opcode::Result<T>) -> ErrorKind {
    let Err(Error::File { kind, .. }) = result else { panic!("{result:?} is no file error") };
    kind
}

#[test]
fn writers_that_race_leave_a_whole_file_and_nothing_else() {
    let folder = empty_folder("race");
    // As long as a name can be, so that the temporary one cannot be made by adding to it.
    let path = &folder.join("é ".repeat(80) + "0123456789a.opc");
    write_file(path, MODEL_V1).unwrap();
    std::thread::scope(|scope| {
        for bytes in [MODEL_V1, WORLD_V1, WORLD_V1] {
            scope.spawn(move || {
                for _ in 0..10 {
                    write_file(path, bytes).unwrap();
                    assert!([MODEL_V1, WORLD_V1].contains(&&read_file(path).unwrap()[..]));
                }
            });
        }
    });
    assert_eq!(fs::read_dir(folder).unwrap().count(), 1);
}

#[test]
fn each_bad_path_and_bad_file_has_its_reason() {
    let folder = empty_folder("refusals");
    let path = folder.join("model.opc");
    assert_eq!(kind_of(read_file(&path)), ErrorKind::NotFound);
    assert_eq!(kind_of(write_file(path.join("deeper.opc"), MODEL_V1)), ErrorKind::NotFound);
    assert_eq!(kind_of(write_file("", MODEL_V1)), ErrorKind::NotFound);
    assert_eq!(kind_of(read_file(&folder)), ErrorKind::IsADirectory);
    assert_eq!(kind_of(write_file(&folder, MODEL_V1)), ErrorKind::IsADirectory);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);

    for length in [0, 5, 31, 32, 100] {
        fs::write(&path, &MODEL_V1[..length]).unwrap();
        assert!(matches!(read_file(&path), Err(Error::Truncated { found, .. }) if found == length as u64));
    }
    fs::write(&path, "v 0 0 0\n").unwrap();
    assert_eq!(read_file(&path).unwrap_err(), Error::NotSaved);
}

#[cfg(unix)]
#[test]
fn links_permissions_and_special_files_are_respected() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = empty_folder("links");
    let [path, link, pipe] = ["model.opc", "link.opc", "pipe"].map(|name| folder.join(name));
    fs::write(&path, "old").unwrap();
    fs::set_permissions(&path, PermissionsExt::from_mode(0o600)).unwrap();
    symlink("model.opc", &link).unwrap();
    write_file(&link, MODEL_V1).unwrap();
    assert!(link.is_symlink());
    assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o600);

    fs::set_permissions(&path, PermissionsExt::from_mode(0o400)).unwrap();
    assert_eq!(kind_of(write_file(&path, WORLD_V1)), ErrorKind::PermissionDenied);
    assert_eq!(fs::read(&path).unwrap(), MODEL_V1);

    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    assert_eq!([kind_of(write_file(&pipe, MODEL_V1)), kind_of(read_file(&pipe))], [ErrorKind::NotSeekable; 2]);
}
