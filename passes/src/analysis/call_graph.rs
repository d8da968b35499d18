//! Who calls whom.

use belfry_dialects::ops::{Call, Function};
use belfry_dialects::{Module, Operation, SymbolTable};
use indexmap::IndexSet;
use petgraph::algo::{kosaraju_scc, tarjan_scc};
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, NodeFiltered, Reversed, Walker};
use rustc_hash::{FxHashMap, FxHashSet};

pub struct CallGraph {
    graph: DiGraph<Function, ()>,
    nodes: FxHashMap<&'static str, NodeIndex>,
}

impl CallGraph {
    pub fn of(module: &Module) -> Self {
        let mut graph = DiGraph::new();
        let functions = module.top_level::<Function>();
        let nodes: FxHashMap<_, _> = functions
            .iter()
            .map(|&function| (function.symbol(), graph.add_node(function)))
            .collect();
        for caller in functions {
            for call in caller.find_all::<Call>() {
                graph.update_edge(nodes[caller.symbol()], nodes[call.callee()], ());
            }
        }
        Self { graph, nodes }
    }

    pub fn callee(&self, call: Call) -> Function {
        self.graph[self.nodes[call.callee()]]
    }

    /// Each function comes before those that call it, except within a recursion.
    pub fn callees_first(&self) -> Vec<Function> {
        kosaraju_scc(&self.graph).into_iter().flatten().map(|node| self.graph[node]).collect()
    }

    /// The functions that are `wanted`, and all that may call one, however indirectly.
    pub fn reaching(&self, wanted: impl Fn(Function) -> bool) -> FxHashSet<Function> {
        let mut search = Dfs::empty(&self.graph);
        search.stack.extend(self.graph.node_indices().filter(|&node| wanted(self.graph[node])));
        search.iter(Reversed(&self.graph)).map(|node| self.graph[node]).collect()
    }

    /// The functions that can call themselves.
    pub fn recursive(&self) -> FxHashSet<Function> {
        self.recursive_among(|_| true)
    }

    /// The functions that can call themselves by way of functions that are `included`.
    pub fn recursive_among(&self, included: impl Fn(Function) -> bool) -> FxHashSet<Function> {
        let subgraph = NodeFiltered::from_fn(&self.graph, |node| included(self.graph[node]));
        let is_cycle =
            |nodes: &Vec<_>| nodes.len() > 1 || self.graph.contains_edge(nodes[0], nodes[0]);
        tarjan_scc(&subgraph)
            .into_iter()
            .filter(is_cycle)
            .flatten()
            .map(|node| self.graph[node])
            .collect()
    }
}

pub fn callee_of(call: Call, symbols: &SymbolTable) -> Function {
    symbols.find(call.callee()).expect("the verifier found the function")
}

/// `scope`, and then each function with a body that it may call, however indirectly. What a kernel
/// leaves to the host does not count.
pub fn reachable_from(scope: Operation, symbols: &SymbolTable) -> IndexSet<Operation> {
    let mut found = IndexSet::from([scope]);
    let mut searched = 0;
    while let Some(&caller) = found.get_index(searched) {
        let calls = caller.find_all::<Call>().into_iter().filter(|call| !call.is_delegated());
        let callees = calls.map(|call| callee_of(call, symbols));
        found.extend(callees.filter(|callee| !callee.is_extern()).map(|callee| *callee));
        searched += 1;
    }
    found
}
