//! The sandbox. Every target here is a file, a loopback server or a process that the test made itself.

mod limits;
mod ordinary;
mod promises;
mod toolchains;

use std::sync::LazyLock;

use crate::common::*;

/// Runs a command in a user namespace that has one id, and in which no further namespace can be made.
const WITHOUT_NAMESPACES: &str = r#"unshare --map-root-user sh -c '
    for kind in user mnt; do echo 0 > /proc/sys/user/max_${kind}_namespaces || exit; done; exec "$@"' sh"#;

#[derive(Clone, Copy, Debug, PartialEq)]
enum User {
    /// Whoever runs the tests, which in CI is root.
    Current,
    Ordinary,
    WithoutNamespaces,
}

/// The names and contents of the program `attempt`, and of the library that simulates an older kernel.
static LAB_TOOLS: LazyLock<[(&str, Vec<u8>); 2]> = LazyLock::new(|| {
    let folder = TestFolder::new();
    let mut build = folder.shell(
        r#"cc -pthread -o attempt "$1/attempt.c" && cc -shared -fPIC -o older.so "$1/older-kernel.c" -ldl"#,
    );
    build.arg(project("testdata/sandbox"));
    finish(build).ok();
    ["attempt", "older.so"].map(|name| (name, std::fs::read(folder.path(name)).unwrap()))
});

/// A folder with the case `1.in` and the [`LAB_TOOLS`].
struct Lab {
    folder: TestFolder,
    user: User,
    /// Goes before tilejudge on its command line.
    prefix: String,
}

impl Lab {
    fn new(user: User) -> Lab {
        Lab::inside(TestFolder::new(), user)
    }

    fn inside(folder: TestFolder, user: User) -> Lab {
        folder.write("1.in", "1 2 3 x 4 6 7 5 8\n");
        for (name, bytes) in LAB_TOOLS.iter() {
            folder.write_executable(name, bytes);
        }
        Lab { folder, user, prefix: String::new() }
    }

    /// There is one for each kind of user, some in `/tmp` and some outside it, or none if there can be no sandbox.
    fn for_each_user() -> Vec<Lab> {
        if !has_landlock() {
            return Vec::new();
        }
        let mut labs =
            vec![Lab::new(User::Current), Lab::inside(TestFolder::outside_tmp(), User::Ordinary)];
        labs.extend(Lab::without_namespaces());
        labs
    }

    fn without_namespaces() -> Option<Lab> {
        let lab = Lab::new(User::WithoutNamespaces);
        if finish(lab.folder.shell(&format!("{WITHOUT_NAMESPACES} true"))).code != 0 {
            skip("a system without namespaces", "a user cannot make the one that stands for it");
            return None;
        }
        Some(lab)
    }

    /// Those in which a run has temporary folders of its own.
    fn with_namespaces() -> Vec<Lab> {
        let mut labs = Lab::for_each_user();
        labs.retain(|lab| lab.user != User::WithoutNamespaces);
        if labs.iter().any(|lab| {
            lab.attempt("--sandbox on", "read /dev/zero").err.contains("no mount namespace")
        }) {
            skip("private temporary folders", "no mount namespace can be made");
            labs.clear();
        }
        labs
    }

    fn simulate(&mut self, variable: &str) {
        self.prefix = format!("LD_PRELOAD=$PWD/older.so {variable}");
    }

    fn command(&self, script: &str) -> std::process::Command {
        match self.user {
            User::Current | User::WithoutNamespaces => self.folder.shell(script),
            User::Ordinary => self.folder.shell_without_root(script),
        }
    }

    fn tilejudge(&self, args: &str) -> Ran {
        let wrapper = if self.user == User::WithoutNamespaces { WITHOUT_NAMESPACES } else { "" };
        finish(self.command(&format!(r#"{} {wrapper} "$0" {args}"#, self.prefix)))
    }

    /// `attempt` is an action and its target, as `attempt.c` takes them.
    fn attempt(&self, flags: &str, attempt: &str) -> Ran {
        self.tilejudge(&format!("grade 1.in --time-limit 20 {flags} -- ./attempt {attempt}"))
    }

    #[track_caller]
    fn assert_works(&self, flags: &str, attempt: &str) {
        let ran = self.attempt(flags, attempt);
        assert_eq!(ran.code, 0, "{:?} {} {flags} {attempt}: {ran:?}", self.user, self.prefix);
    }

    /// The attempt ends in `failure` in the sandbox, and works without it.
    #[track_caller]
    fn assert_stopped(&self, flags: &str, attempt: &str, failure: &str) {
        let ran = self.attempt(&format!("--sandbox on {flags}"), attempt);
        assert!(
            ran.code != 0 && ran.out.contains(failure),
            "{:?} {} {attempt}: {ran:?}",
            self.user,
            self.prefix
        );
        self.assert_works(&format!("--sandbox off {flags}"), attempt);
    }

    /// The program gets an ordinary error in the sandbox, and none without it.
    #[track_caller]
    fn assert_refused(&self, flags: &str, attempt: &str) {
        self.assert_stopped(flags, attempt, "| refused: ");
    }
}
