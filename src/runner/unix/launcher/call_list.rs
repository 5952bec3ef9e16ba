//! System calls that the supervisor writes down, for the launcher or its child to make.
//!
//! The list is in memory that they share, at the same address, so it can hold pointers into itself.

use std::ffi::{OsStr, c_long};
use std::io;

use rustix::mm::{MapFlags, ProtFlags, mmap_anonymous};
use rustix::process::Resource;

use crate::runner::unix::resources::{Strictness, limit_within_ours};

const MAX_CALLS: usize = 16;
/// Twice what Linux usually allows for a command and its environment. Unused pages take no memory.
const DATA_BYTES: usize = 4 << 20;

#[repr(C)]
pub struct CallList {
    /// The last child that was made; 0 if none could be.
    pub pid: i32,
    /// Why the calls stopped short; 0 if they did not.
    pub error_number: i32,
    pub count: usize,
    pub calls: [Call; MAX_CALLS],
    data_len: usize,
    data: [u8; DATA_BYTES],
}

pub struct Call {
    pub number: c_long,
    pub arguments: [usize; 6],
}

impl CallList {
    /// An empty list that later children share. It lasts as long as the process.
    pub fn new_shared() -> io::Result<*mut CallList> {
        let (len, protection) = (size_of::<CallList>(), ProtFlags::READ | ProtFlags::WRITE);
        // SAFETY: it is a new mapping, wherever there is room. Its zeros are a valid, empty list.
        Ok(unsafe { mmap_anonymous(std::ptr::null_mut(), len, protection, MapFlags::SHARED)? }
            .cast())
    }

    pub fn clear(&mut self) {
        (self.pid, self.error_number, self.count, self.data_len) = (0, 0, 0, 0);
    }

    /// An argument that is a pointer must come from one of the `store` methods.
    pub fn add(&mut self, number: c_long, given: &[usize]) {
        let mut arguments = [0; 6];
        arguments[..given.len()].copy_from_slice(given);
        self.calls[self.count] = Call { number, arguments };
        self.count += 1;
    }

    pub fn add_limit(
        &mut self,
        resource: Resource,
        wanted: u64,
        strictness: Strictness,
    ) -> io::Result<()> {
        let limit = limit_within_ours(resource, wanted, strictness);
        let values = [limit.current, limit.maximum].map(|value| value.unwrap_or(u64::MAX));
        let address = self.store(values.map(u64::to_ne_bytes).as_flattened())?;
        self.add(libc::SYS_prlimit64, &[0, resource as usize, address]);
        Ok(())
    }

    /// Gives the address of a copy of `bytes`, which is aligned for a pointer.
    pub fn store(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let start = self.data_len.next_multiple_of(size_of::<usize>());
        let Some(copy) = self.data.get_mut(start..start + bytes.len()) else {
            return Err(io::Error::from_raw_os_error(libc::E2BIG));
        };
        copy.copy_from_slice(bytes);
        self.data_len = start + bytes.len();
        Ok(copy.as_ptr().expose_provenance())
    }

    /// As a C string.
    pub fn store_text(&mut self, text: &OsStr) -> io::Result<usize> {
        if text.as_encoded_bytes().contains(&0) {
            return Err(io::Error::from_raw_os_error(libc::EINVAL));
        }
        self.store(&[text.as_encoded_bytes(), &[0]].concat())
    }

    /// As `execve` takes them: pointers to C strings, and then a null pointer.
    pub fn store_texts(&mut self, texts: &[impl AsRef<OsStr>]) -> io::Result<usize> {
        let mut pointers = Vec::new();
        for text in texts {
            pointers.extend(self.store_text(text.as_ref())?.to_ne_bytes());
        }
        pointers.extend(0_usize.to_ne_bytes());
        self.store(&pointers)
    }
}
