//! A loop that may be fused, with all that fusion must know of it.

use belfry_dialects::ops::{AssertOnGpu, For, LoopKind};
use belfry_dialects::{Operation, Value};

use crate::analysis::accesses::{Access, accesses_around_prefix};
use crate::analysis::checks::{Proof, checks_of};
use crate::analysis::indices::Indices;
use crate::analysis::launch_site::LaunchSite;
use crate::report::remarks::{Reason, line_of};

pub struct Member {
    pub site: LaunchSite,
    pub indices: Indices,
    pub accesses: Vec<Access>,
    pub proved_checks: Vec<(Operation, Proof)>,
    pub has_other_checks: bool,
}

impl Member {
    pub fn of(site: LaunchSite) -> Result<Self, Reason> {
        if site.source.has_tasks() {
            return Err("its iterations share a task's variables".into());
        }
        let inner = site.source.body.find_all::<For>();
        if inner.iter().any(|it| it.descendants().into_iter().any(|it| Access::of(it).is_some())) {
            return Err("it has an inner loop, which is better scheduled alone".into());
        }
        if site.source.op.kind() == Some(LoopKind::Scan)
            && site.source.body.body().blocks().count() > 1
        {
            return Err("it is a scan whose element branches".into());
        }
        let (accesses, indices) =
            (accesses_around_prefix(&site.source)?, Indices::of(&site.source));
        let checks = checks_of(&site.source, &indices);
        let has_other_checks = checks.iter().any(|(_, proof)| proof.is_err());
        let proved = checks.into_iter().filter_map(|(check, proof)| Some((check, proof.ok()?)));
        Ok(Self { proved_checks: proved.collect(), site, indices, accesses, has_other_checks })
    }

    /// The array of the host's that an access is to.
    pub fn array_of(&self, access: &Access) -> Value {
        self.site.on_host(access.array())
    }

    pub fn is_scan(&self) -> bool {
        self.site.source.op.kind() == Some(LoopKind::Scan)
    }

    pub fn is_foreach(&self) -> bool {
        self.site.source.op.kind() == Some(LoopKind::Foreach)
    }

    pub fn asserts_on_gpu(&self) -> bool {
        !self.site.source.body.find_all::<AssertOnGpu>().is_empty()
    }

    pub fn may_fail(&self) -> bool {
        self.has_other_checks || !self.proved_checks.is_empty() || self.asserts_on_gpu()
    }

    pub fn line(&self) -> u32 {
        line_of(self.site.location())
    }
}
