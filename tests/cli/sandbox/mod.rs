//! The sandbox. Every target here is a file, a loopback server or a process that the test made itself.

mod limits;
mod promises;
mod toolchains;

use crate::common::*;

#[derive(Clone, Copy, Debug, PartialEq)]
enum User {
    /// Whoever runs the tests, which in CI is root.
    Current,
    Ordinary,
}

/// A folder with the case `1.in`, the program `attempt`, and the library that simulates an older kernel.
struct Lab {
    folder: TestFolder,
    user: User,
    /// Goes before tilejudge on its command line.
    prefix: String,
}

impl Lab {
    fn new(user: User) -> Lab {
        let folder = with_case();
        let mut build = folder.shell(
            r#"cc -pthread -o attempt "$1/attempt.c" && cc -shared -fPIC -o older.so "$1/older-kernel.c" -ldl"#,
        );
        build.arg(project("testdata/sandbox"));
        finish(build).ok();
        Lab { folder, user, prefix: String::new() }
    }

    /// One for each user, or none if there can be no sandbox.
    fn for_each_user() -> Vec<Lab> {
        if has_landlock() {
            vec![Lab::new(User::Current), Lab::new(User::Ordinary)]
        } else {
            Vec::new()
        }
    }

    fn simulate(&mut self, variable: &str) {
        self.prefix = format!("LD_PRELOAD=$PWD/older.so {variable}");
    }

    fn command(&self, script: &str) -> std::process::Command {
        match self.user {
            User::Current => self.folder.shell(script),
            User::Ordinary => self.folder.shell_without_root(script),
        }
    }

    fn tilejudge(&self, args: &str) -> Ran {
        finish(self.command(&format!(r#"{} "$0" {args}"#, self.prefix)))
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
