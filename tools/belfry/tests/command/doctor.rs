//! `belfry doctor`.

use crate::support::{Project, assert_holds};

#[test]
fn it_lists_the_pieces_and_tries_a_kernel() {
    let printed = Project::new("").belfry("doctor");
    let rows =
        ["ok  linker", "ok  ptxas", "ok  libdevice", "ok  fatbin packer", "  driver", "  card"];
    assert_holds(&printed.stdout, &rows);
    assert_holds(&printed.stdout, &["ok  emulated GPU", "NVIDIA GPU", "Programs will run on the"]);
}

#[test]
fn it_gives_a_remedy_for_what_is_missing() {
    let printed = Project::new("").shell("PATH=/nowhere CHPL_CUDA_PATH=$PWD $BELFRY doctor");
    assert!(!printed.succeeded);
    let parts = ["no  linker", "remedy: install a C compiler", "has no bin/ptxas", "belfry setup"];
    assert_holds(&printed.stdout, &parts);
    assert!(printed.stdout.ends_with("Programs cannot run yet.\n"), "{}", printed.stdout);
}
