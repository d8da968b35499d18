//! The few functions of MPI that the runtime uses, from a library that it loads by name.
//!
//! The three families differ in their constants and in the width of a handle. Every handle fits in a
//! register, so one signature serves for all, if a handle is zeroed before MPI fills it in.
#![allow(unsafe_code)]

use std::ffi::{OsStr, c_void};
use std::ptr;

use libloading::os::unix::{Library, RTLD_GLOBAL, RTLD_NOW};

use super::Node;

type Handle = usize;
/// Larger than any family's.
type Status = [i32; 16];

struct Constants {
    world: Handle,
    byte: Handle,
    no_info: Handle,
    any_source: i32,
    any_tag: i32,
    serialized: i32,
    same_host: i32,
    /// Where a status has the source, and after it the tag.
    source: usize,
}

const STANDARD: Constants = Constants {
    world: 0x101,
    byte: 0x247,
    no_info: 0x130,
    any_source: -1,
    any_tag: -2,
    serialized: 2048,
    same_host: 221,
    source: 0,
};
const MPICH: Constants = Constants {
    world: 0x4400_0000,
    byte: 0x4c00_010d,
    no_info: 0x1c00_0000,
    any_source: -2,
    any_tag: -1,
    serialized: 2,
    same_host: 1,
    source: 2,
};

macro_rules! functions {
    ($($name:ident($($parameter:ty),*);)*) => {
        #[allow(non_snake_case)]
        struct Functions { $($name: unsafe extern "C" fn($($parameter),*) -> i32,)* }

        impl Functions {
            fn of(library: &Library) -> Result<Self, libloading::Error> {
                // SAFETY: these are the standard's signatures.
                unsafe { Ok(Self { $($name: *library.get(stringify!($name).as_bytes())?,)* }) }
            }
        }
    };
}

functions! {
    MPI_Init_thread(*mut c_void, *mut c_void, i32, &mut i32);
    MPI_Finalize();
    MPI_Abort(Handle, i32);
    MPI_Comm_dup(Handle, &mut Handle);
    MPI_Comm_split_type(Handle, i32, i32, Handle, &mut Handle);
    MPI_Comm_rank(Handle, &mut i32);
    MPI_Comm_size(Handle, &mut i32);
    MPI_Bcast(&mut usize, i32, Handle, i32, Handle);
    MPI_Isend(*const u8, i32, Handle, i32, i32, Handle, &mut Handle);
    MPI_Irecv(*mut u8, i32, Handle, i32, i32, Handle, &mut Handle);
    MPI_Iprobe(i32, i32, Handle, &mut i32, &mut Status);
    MPI_Get_count(&Status, Handle, &mut i32);
    MPI_Test(&mut Handle, &mut i32, &mut Status);
}

/// One thread uses it at a time. A call that fails ends the job, as MPI's default is.
pub struct Mpi {
    functions: Functions,
    constants: Constants,
    /// A copy of the world, so that C code of the program's may use MPI too.
    own: Handle,
}

/// A message that is on its way. MPI has its bytes until [`Mpi::is_done`].
pub struct Transfer {
    request: Handle,
    bytes: Vec<u8>,
    size: usize,
    pub peer: Node,
    pub tag: i32,
}

macro_rules! call {
    ($mpi:ident.$function:ident($($argument:expr),*)) => {
        // SAFETY: the handles are this library's, and each buffer has the size that it is said to, and
        // is left alone until MPI is done with it.
        unsafe { ($mpi.functions.$function)($($argument),*) }
    };
}

impl Mpi {
    /// Loads the library, which stays for good, and does not start it yet.
    pub fn load(name: &OsStr) -> Result<Mpi, String> {
        // SAFETY: the user, or the launcher, has said that it is MPI.
        let library = unsafe { Library::open(Some(name), RTLD_NOW | RTLD_GLOBAL) }
            .map_err(|it| it.to_string())?;
        let functions = Functions::of(&library).map_err(|it| it.to_string())?;
        let constants = constants_of(Box::leak(Box::new(library)));
        Ok(Mpi { functions, own: constants.world, constants })
    }

    pub fn start(&mut self) -> Result<(), String> {
        let (mut level, mut own) = (0, 0);
        call!(self.MPI_Init_thread(
            ptr::null_mut(),
            ptr::null_mut(),
            self.constants.serialized,
            &mut level
        ));
        call!(self.MPI_Comm_dup(self.own, &mut own));
        self.own = own;
        (level >= self.constants.serialized)
            .then_some(())
            .ok_or("it lacks MPI_THREAD_SERIALIZED".into())
    }

    /// This rank, and the number of ranks.
    pub fn place_in_world(&mut self) -> (usize, usize) {
        self.place_in(self.own)
    }

    pub fn place_on_host(&mut self) -> (usize, usize) {
        let mut host = 0;
        call!(self.MPI_Comm_split_type(
            self.own,
            self.constants.same_host,
            0,
            self.constants.no_info,
            &mut host
        ));
        self.place_in(host)
    }

    fn place_in(&self, group: Handle) -> (usize, usize) {
        let (mut rank, mut size) = (0, 0);
        call!(self.MPI_Comm_rank(group, &mut rank));
        call!(self.MPI_Comm_size(group, &mut size));
        (rank as usize, size as usize)
    }

    /// Rank 0's `word`.
    pub fn broadcast(&mut self, mut word: usize) -> usize {
        call!(self.MPI_Bcast(
            &mut word,
            size_of::<usize>() as i32,
            self.constants.byte,
            0,
            self.own
        ));
        word
    }

    /// There must be fewer than 2 GiB.
    pub fn send(&mut self, peer: Node, tag: i32, bytes: Vec<u8>) -> Transfer {
        let (mut request, size) = (0, bytes.len());
        call!(self.MPI_Isend(
            bytes.as_ptr(),
            size as i32,
            self.constants.byte,
            peer as i32,
            tag,
            self.own,
            &mut request
        ));
        Transfer { request, bytes, size, peer, tag }
    }

    /// Starts on the next message that has been announced, if any has.
    pub fn receive(&mut self) -> Option<Transfer> {
        let Constants { byte, any_source, any_tag, source, .. } = self.constants;
        let (mut is_there, mut size, mut request, mut status) = (0, 0, 0, Status::default());
        call!(self.MPI_Iprobe(any_source, any_tag, self.own, &mut is_there, &mut status));
        (is_there != 0).then(|| {
            let (peer, tag) = (status[source], status[source + 1]);
            call!(self.MPI_Get_count(&status, byte, &mut size));
            let mut bytes = Vec::with_capacity(size as usize);
            call!(self.MPI_Irecv(
                bytes.as_mut_ptr(),
                size,
                byte,
                peer,
                tag,
                self.own,
                &mut request
            ));
            Transfer { request, bytes, size: size as usize, peer: peer as Node, tag }
        })
    }

    /// Once it has said so, it must not be asked again.
    pub fn is_done(&mut self, transfer: &mut Transfer) -> bool {
        let mut is_done = 0;
        call!(self.MPI_Test(&mut transfer.request, &mut is_done, &mut Status::default()));
        if is_done != 0 {
            // SAFETY: that many bytes were there, or have now arrived.
            unsafe { transfer.bytes.set_len(transfer.size) }
        }
        is_done != 0
    }

    pub fn finish(&mut self) {
        call!(self.MPI_Finalize());
    }

    pub fn abort(&mut self, status: i32) {
        call!(self.MPI_Abort(self.constants.world, status));
    }
}

impl Transfer {
    /// It must be done.
    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }
}

fn constants_of(library: &Library) -> Constants {
    let address = |name: &str| {
        // SAFETY: only the address is used.
        unsafe { library.get::<*mut c_void>(name.as_bytes()) }.ok().map(|it| it.addr())
    };
    // SAFETY: the standard's signature. It may be called before MPI is started.
    let has_standard_abi = unsafe {
        let (mut major, mut minor) = (0, 0);
        let ask =
            library.get::<unsafe extern "C" fn(&mut i32, &mut i32) -> i32>(b"MPI_Abi_get_version");
        ask.is_ok_and(|ask| ask(&mut major, &mut minor) == 0 && major == 1)
    };
    match ["ompi_mpi_comm_world", "ompi_mpi_byte", "ompi_mpi_info_null"].map(address) {
        _ if has_standard_abi => STANDARD,
        [Some(world), Some(byte), Some(no_info)] => {
            Constants { world, byte, no_info, any_source: -1, same_host: 0, source: 0, ..MPICH }
        }
        _ => MPICH,
    }
}
