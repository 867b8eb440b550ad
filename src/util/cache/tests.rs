use super::*;

/// A cache in a folder of its own, which goes with it.
struct Scratch(Cache);

impl Scratch {
    fn new(name: &str, blocks: u64) -> Self {
        let folder = std::env::temp_dir().join(format!("hipvk-cache-{name}-{}", std::process::id()));
        Self(Cache::new(&folder, blocks * BLOCK_BYTES))
    }

    fn file(&self, key: Key) -> PathBuf {
        self.0.entries.join(key.to_string())
    }

    fn bytes(&self) -> u64 {
        self.0.list().unwrap().iter().map(|entry| entry.bytes).sum()
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        _ = fs::remove_dir_all(self.0.folder());
    }
}

fn key(number: u32) -> Key {
    Key::new(Kind::Shader, number)
}

#[test]
fn a_damaged_or_misplaced_entry_is_a_miss() {
    let cache = Scratch::new("damage", 64);
    cache.0.put(key(1), b"contents");
    assert_eq!(cache.0.get(key(1)).unwrap(), b"contents");
    let whole = fs::read(cache.file(key(1))).unwrap();
    for at in 0..whole.len() {
        let mut flipped = whole.clone();
        flipped[at] ^= 1;
        for damaged in [&flipped[..], &whole[..at]] {
            fs::write(cache.file(key(1)), damaged).unwrap();
            assert_eq!(cache.0.get(key(1)), None);
        }
    }
    cache.0.put(key(1), b"contents");
    assert!(cache.0.get(key(1)).is_some());
    fs::rename(cache.file(key(1)), cache.file(key(2))).unwrap();
    assert_eq!(cache.0.get(key(2)), None);
}

#[test]
fn a_full_cache_drops_what_was_used_longest_ago() {
    let cache = Scratch::new("order", 8);
    for number in 0..8 {
        cache.0.put(key(number), b"small");
        let time = SystemTime::now() - (100 - number) * TIME_STEP;
        File::open(cache.file(key(number))).unwrap().set_modified(time).unwrap();
    }
    cache.0.get(key(0)).unwrap();
    cache.0.put(key(8), b"small");
    let kept: Vec<_> = (0..9).filter(|&number| cache.file(key(number)).exists()).collect();
    assert_eq!(kept, [0, 3, 4, 5, 6, 7, 8]);
    // An entry that would push out much of the rest is not kept.
    assert_eq!(cache.0.write(key(9), &[0; 3 * 4096]).unwrap_err().kind(), ErrorKind::FileTooLarge);
}

#[test]
fn the_limit_holds_when_the_tally_is_lost_and_drafts_are_left() {
    let cache = Scratch::new("tally", 16);
    for number in 0..100 {
        if number % 7 == 1 {
            fs::remove_file(cache.0.entries.join("tally")).unwrap();
            fs::rename(cache.file(key(number - 1)), cache.file(key(number - 1)).with_extension("shader.1f")).unwrap();
        }
        cache.0.put(key(number), &[7; 5000]);
        assert!(cache.bytes() <= cache.0.limit);
    }
    assert!(fs::read_dir(&cache.0.entries).unwrap().count() <= 9);
}

#[test]
fn writers_and_readers_at_once_see_whole_entries_within_the_limit() {
    const THREADS: u32 = 8;
    let cache = Scratch::new("crowd", 64);
    let contents = |number: u32| vec![number as u8; 1000 + 70 * number as usize];
    std::thread::scope(|scope| {
        for thread in 0..THREADS {
            let cache = &cache;
            scope.spawn(move || {
                for number in (0..150).map(|turn| (turn * 7 + thread) % 80) {
                    match cache.0.get(key(number)) {
                        Some(found) => assert_eq!(found, contents(number)),
                        None => cache.0.put(key(number), &contents(number)),
                    }
                }
            });
        }
    });
    assert!((1..=2 * cache.0.limit).contains(&cache.bytes()));
}

#[test]
fn clearing_leaves_what_the_cache_did_not_write() {
    let cache = Scratch::new("clear", 64);
    cache.0.put(key(1), b"contents");
    let others = [cache.0.folder().join("notes"), cache.0.entries.join("notes.shader")];
    others.iter().for_each(|path| fs::write(path, "mine").unwrap());
    cache.0.clear().unwrap();
    assert!(cache.0.get(key(1)).is_none() && others.iter().all(|path| path.exists()));
}

#[cfg(unix)]
#[test]
fn entries_are_private_and_no_other_is_trusted() {
    use std::os::unix::fs::PermissionsExt;
    let cache = Scratch::new("private", 64);
    cache.0.put(key(1), b"contents");
    let paths = [cache.0.entries.clone(), cache.file(key(1))];
    assert_eq!(paths.each_ref().map(|path| fs::metadata(path).unwrap().permissions().mode() & 0o777), [0o700, 0o600]);
    paths.iter().for_each(|path| fs::set_permissions(path, fs::Permissions::from_mode(0o777)).unwrap());
    assert_eq!(cache.0.get(key(1)), None);
    assert_eq!(cache.0.write(key(2), b"contents").unwrap_err().kind(), ErrorKind::PermissionDenied);
}
