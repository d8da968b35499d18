//! Which MPI to use, and starting its launcher or finding that one has started this process.

use std::env;
use std::ffi::OsStr;
use std::io::{self, IsTerminal};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::mpi::Mpi;
use crate::{settings, system};

const LIBRARY: &str = "BELFRY_MPI";
const LAUNCHER: &str = "BELFRY_MPIEXEC";
/// Set for the ranks of a program that has launched itself.
const IS_OWN_JOB: &str = "BELFRY_LAUNCHED";

const OPEN_MPI: [&str; 1] = ["libmpi.so.40"];
/// Upstream's name, Debian's and Cray's.
const MPICH: [&str; 4] =
    ["libmpi.so.12", "libmpich.so.12", "libmpi_gnu_123.so.12", "libmpi_cray.so.12"];

/// What launchers call the size of a job and a process's rank, and the libraries that go with each.
const LAUNCHERS: [(&str, &str, &[&[&str]]); 4] = [
    ("OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK", &[&OPEN_MPI]),
    ("PMI_SIZE", "PMI_RANK", &[&MPICH]),
    ("SLURM_STEP_NUM_TASKS", "SLURM_PROCID", &[&MPICH, &OPEN_MPI]),
    ("PALS_NTASKS", "PALS_RANKID", &[&MPICH]),
];

/// If one of these is set, a launcher may use other machines.
const HOST_LISTS: [&str; 6] = [
    "SLURM_JOB_ID",
    "PBS_NODEFILE",
    "LSB_HOSTS",
    "PE_HOSTFILE",
    "HYDRA_HOST_FILE",
    "OMPI_MCA_orte_default_hostfile",
];

/// Ranks on one machine need no network. Open MPI's may outnumber its cores, and keep all of them.
const ON_ONE_MACHINE: [(&str, &str); 8] = [
    ("UCX_TLS", "self,sm"),
    ("MPIR_CVAR_CH4_NETMOD", "ucx"),
    ("HYDRA_IFACE", "lo"),
    ("OMPI_MCA_pml", "ob1"),
    ("OMPI_MCA_btl", "self,vader"),
    ("OMPI_MCA_oob_tcp_if_include", "lo"),
    ("OMPI_MCA_rmaps_base_oversubscribe", "1"),
    ("PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe"),
];

pub struct Job {
    pub size: usize,
    rank: usize,
    libraries: Vec<&'static str>,
}

/// The job that this process is a rank of, if any.
pub fn job() -> Option<Job> {
    let number = |name| env::var(name).ok()?.parse().ok();
    LAUNCHERS.into_iter().find_map(|(size, rank, libraries)| {
        Some(Job { size: number(size)?, rank: number(rank)?, libraries: libraries.concat() })
    })
}

pub fn is_own_job() -> bool {
    env::var_os(IS_OWN_JOB).is_some()
}

impl Job {
    /// Ends any other, so that what comes next happens once.
    pub fn keep_first_rank(&self) {
        if self.rank != 0 {
            system::exit_at_once(0);
        }
    }

    pub fn load(&self) -> Result<Mpi, String> {
        let ours = own_library().filter(|_| self.libraries.contains(&MPICH[0]));
        let usual = self.libraries.iter().map(PathBuf::from).chain(ours);
        let names = named_library().map_or_else(|| usual.collect(), |it| vec![it]);
        let mut attempts =
            names.iter().map(|name| Ok::<_, String>((name, Mpi::load(name.as_os_str())?)));
        let first = attempts.next().expect("there is a name");
        let (name, mut mpi) = first.or_else(|error| attempts.find_map(Result::ok).ok_or(error)).map_err(|error| {
            format!("cannot load MPI: {error}\nnote: set {LIBRARY} to the library that belongs to this job's launcher")
        })?;
        let name = name.display();
        mpi.start().map_err(|error| {
            format!("cannot use {name}: {error}\nnote: set {LIBRARY} to another MPI")
        })?;
        match mpi.place_in_world().1 {
            size if size == self.size => Ok(mpi),
            size => Err(format!(
                "the launcher started {} ranks, but {name} sees {size}, so the two do not belong together\n\
                 note: set {LIBRARY} to the launcher's own library, or run the program with '-nl {0}' alone",
                self.size
            )),
        }
    }
}

/// Returns only to say why it could not.
pub fn become_launcher(count: usize) -> String {
    let Some(library) = named_library().or_else(own_library) else {
        return format!(
            "{count} locales need MPI, and there is none\nnote: run 'belfry setup', or set {LIBRARY} to the path of a library"
        );
    };
    if let Err(error) = Mpi::load(library.as_os_str()) {
        return format!(
            "cannot load MPI: {error}\nnote: correct {LIBRARY}, or unset it and run 'belfry setup'"
        );
    }
    let is_open_mpi = library
        .file_name()
        .is_some_and(|it| it.as_encoded_bytes().starts_with(OPEN_MPI[0].as_bytes()));
    let launcher = launcher_of(&library, is_open_mpi);
    let mut command = Command::new(&launcher);
    let mut given = vec![(LIBRARY, library.as_os_str()), (IS_OWN_JOB, "1".as_ref())];
    given.extend(io::stdout().is_terminal().then_some((settings::IS_TERMINAL, OsStr::new("1"))));
    if HOST_LISTS.iter().all(|name| env::var_os(name).is_none()) {
        command.envs(ON_ONE_MACHINE.into_iter().filter(|(name, _)| env::var_os(name).is_none()));
    }
    if is_open_mpi {
        command.args(["--quiet", "--bind-to", "none"]);
        let inherited = env::vars_os().filter_map(|(name, _)| name.into_string().ok());
        let ours =
            inherited.filter(|name| name.starts_with("CHPL_") || name.starts_with("BELFRY_"));
        ours.chain(given.iter().map(|it| it.0.to_owned()))
            .for_each(|name| _ = command.args(["-x", &name]));
    }
    let error = match env::current_exe() {
        Ok(program) => command
            .envs(given)
            .args(["-n", &count.to_string()])
            .arg(program)
            .args(env::args_os().skip(1))
            .exec(),
        Err(error) => error,
    };
    let (launcher, cause) = (launcher.display(), system::describe(&error));
    format!(
        "cannot run '{launcher}': {cause}\nnote: set {LAUNCHER} to the launcher that belongs to {}",
        library.display()
    )
}

fn named_library() -> Option<PathBuf> {
    env::var_os(LIBRARY).filter(|it| !it.is_empty()).map(PathBuf::from)
}

/// The one that `belfry setup` has installed, or else the wheel's extra `mpi`.
fn own_library() -> Option<PathBuf> {
    let folders = [belfry_abi::mpich_folder(), env::var_os("VIRTUAL_ENV").map(PathBuf::from)];
    folders.into_iter().flatten().map(|it| it.join("lib").join(MPICH[0])).find(|it| it.is_file())
}

/// The one beside `library`, or else on the path. Debian adds the family to its name.
fn launcher_of(library: &Path, is_open_mpi: bool) -> PathBuf {
    let name = if is_open_mpi { "mpiexec.openmpi" } else { "mpiexec.mpich" };
    let beside =
        library.ancestors().nth(2).filter(|_| library.is_absolute()).map(|it| it.join("bin"));
    let folders = Vec::from_iter(
        beside.into_iter().chain(env::split_paths(&env::var_os("PATH").unwrap_or_default())),
    );
    let found =
        folders.iter().flat_map(|it| [it.join(name), it.join("mpiexec")]).find(|it| it.is_file());
    env::var_os(LAUNCHER).map(PathBuf::from).or(found).unwrap_or("mpiexec".into())
}
