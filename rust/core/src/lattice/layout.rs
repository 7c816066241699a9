//! Horizontal positions for a layered diagram with straight edges.
//!
//! There are three steps. Each layer is evenly spaced and ordered by barycentres. Simulated
//! annealing then swaps nodes to remove crossings. Last, nodes are moved sideways, away from edges
//! that pass too near or on the wrong side. Lengths are in points.

use crate::random::Random;
use crate::{Control, Result};

/// An edge that comes nearer than this to the rim of an unrelated node seems to touch it.
const CLEARANCE: f64 = 2.0;
/// An edge that comes nearer than this to a node's rim has a small cost.
const PREFERRED_CLEARANCE: f64 = 8.0;
/// The width given to one node in a layer that is not crowded.
const UNCROWDED_WIDTH: f64 = 84.0;
/// How far a node may leave its evenly spaced place to undo one crossing.
const SHIFT_PER_CROSSING: f64 = 60.0;
const SWAPS_PER_NODE: usize = 400;
const SHIFTS_PER_NODE: usize = 100;
const SHIFT_ROUNDS: usize = 8;

/// A disc with its text. Nodes at one height form a layer.
#[derive(Debug, Clone, Copy)]
pub struct Node {
    pub y: f64,
    pub radius: f64,
    /// The width that it needs in its layer.
    pub width: f64,
}

/// Positions centred on 0, and whether every edge keeps clear of every unrelated node.
/// Nodes never overlap. The layers are spread to about `width`.
pub fn layout(
    nodes: &[Node],
    edges: &[[usize; 2]],
    width: f64,
    control: &Control,
) -> Result<(Vec<f64>, bool)> {
    let mut drawing = Drawing::new(nodes, edges, width);
    let mut random = Random::new(0);
    drawing.order_by_barycentres();
    drawing.anneal(&mut random, control)?;
    drawing.move_nodes_off_edges(&mut random, control)?;
    let clear = drawing.is_clear();
    Ok((drawing.x, clear))
}

struct Drawing<'a> {
    nodes: &'a [Node],
    edges: &'a [[usize; 2]],
    /// The nodes of each layer, from left to right.
    layers: Vec<Vec<usize>>,
    layer_of: Vec<usize>,
    /// The space between two neighbours in each layer, beyond what they need.
    gaps: Vec<f64>,
    /// For each edge, the edges that could cross it: they overlap it in height and share no node
    /// with it.
    may_cross: Vec<Vec<usize>>,
    x: Vec<f64>,
}

impl<'a> Drawing<'a> {
    fn new(nodes: &'a [Node], edges: &'a [[usize; 2]], width: f64) -> Self {
        let mut by_height: Vec<usize> = (0..nodes.len()).collect();
        by_height.sort_by(|&a, &b| nodes[b].y.total_cmp(&nodes[a].y));
        let layers: Vec<Vec<usize>> =
            by_height.chunk_by(|&a, &b| nodes[a].y == nodes[b].y).map(Vec::from).collect();
        let mut layer_of = vec![0; nodes.len()];
        let mut gaps = Vec::new();
        for (at, layer) in layers.iter().enumerate() {
            layer.iter().for_each(|&node| layer_of[node] = at);
            let (size, need) =
                (layer.len() as f64, layer.iter().map(|&n| nodes[n].width).sum::<f64>());
            gaps.push(((width.min(size * UNCROWDED_WIDTH) - need) / size).max(0.0));
        }
        let may_cross_of = |&[low, high]: &[usize; 2]| {
            let could_cross = |&at: &usize| {
                let [a, b] = edges[at];
                nodes[a].y < nodes[high].y && nodes[low].y < nodes[b].y && a != low && b != high
            };
            (0..edges.len()).filter(could_cross).collect()
        };
        let may_cross = edges.iter().map(may_cross_of).collect();
        let mut drawing =
            Self { nodes, edges, layers, layer_of, gaps, may_cross, x: vec![0.0; nodes.len()] };
        (0..drawing.layers.len()).for_each(|layer| drawing.space_evenly(layer));
        drawing
    }

    fn space_evenly(&mut self, layer: usize) {
        let slot = |node: usize| self.nodes[node].width + self.gaps[layer];
        let mut left = -self.layers[layer].iter().map(|&node| slot(node)).sum::<f64>() / 2.0;
        for &node in &self.layers[layer] {
            self.x[node] = left + slot(node) / 2.0;
            left += slot(node);
        }
    }

    fn order_by_barycentres(&mut self) {
        for sweep in 0..12 {
            // Even sweeps go down and follow the upper covers; odd ones go up.
            let (own, other) = (sweep % 2, 1 - sweep % 2);
            for step in 0..self.layers.len() {
                let layer = if own == 0 { step } else { self.layers.len() - 1 - step };
                let barycentre = |node: usize| {
                    let ends = self.edges.iter().filter(|edge| edge[own] == node);
                    let (sum, n) =
                        ends.fold((0.0, 0.0), |(sum, n), e| (sum + self.x[e[other]], n + 1.0));
                    if n == 0.0 { self.x[node] } else { sum / n }
                };
                self.layers[layer].sort_by(|&a, &b| barycentre(a).total_cmp(&barycentre(b)));
                self.space_evenly(layer);
            }
        }
    }

    fn anneal(&mut self, random: &mut Random, control: &Control) -> Result<()> {
        let steps = SWAPS_PER_NODE * self.nodes.len();
        for step in 0..steps {
            control.check()?;
            let layer = self.layer_of[random.below(self.nodes.len())];
            let size = self.layers[layer].len();
            let a = random.below(size);
            let reach = if step % 4 == 0 { size } else { 2 };
            let b = a + 1 + random.below(reach);
            if b >= size {
                continue;
            }
            let before = self.x.clone();
            self.layers[layer].swap(a, b);
            self.space_evenly(layer);
            let temperature = 4.0 * (1.0 - step as f64 / steps as f64).powi(2);
            if self.cost_since(&before, 3.0) >= temperature * random.unit() {
                self.layers[layer].swap(a, b);
                self.x = before;
            }
        }
        Ok(())
    }

    fn move_nodes_off_edges(&mut self, random: &mut Random, control: &Control) -> Result<()> {
        let evenly_spaced = self.x.clone();
        let displacement = |x: &[f64]| {
            x.iter()
                .zip(&evenly_spaced)
                .map(|(x, evenly_spaced)| (x - evenly_spaced).abs())
                .sum::<f64>()
        };
        for round in 1..=SHIFT_ROUNDS {
            for _ in 0..SHIFTS_PER_NODE * self.nodes.len() {
                control.check()?;
                let before = self.x.clone();
                let reach = (UNCROWDED_WIDTH + 30.0 * round as f64) * random.unit();
                self.shift(random.below(self.nodes.len()), reach * (2.0 * random.unit() - 1.0));
                let displacement_cost =
                    (displacement(&self.x) - displacement(&before)) / SHIFT_PER_CROSSING;
                if self.cost_since(&before, 100.0 * round as f64) + displacement_cost >= 0.0 {
                    self.x = before;
                }
            }
            if self.is_clear() {
                break;
            }
        }
        Ok(())
    }

    /// Moves a node, which pushes its neighbours along.
    fn shift(&mut self, node: usize, by: f64) {
        self.x[node] += by;
        let layer = &self.layers[self.layer_of[node]];
        let least_distance = |a: usize, b: usize| (self.nodes[a].width + self.nodes[b].width) / 2.0;
        if by > 0.0 {
            for pair in layer.windows(2) {
                self.x[pair[1]] =
                    self.x[pair[1]].max(self.x[pair[0]] + least_distance(pair[0], pair[1]));
            }
        } else {
            for pair in layer.windows(2).rev() {
                self.x[pair[0]] =
                    self.x[pair[0]].min(self.x[pair[1]] - least_distance(pair[0], pair[1]));
            }
        }
    }

    /// How much worse the drawing is than it was at `before`, in crossings. A touch counts as
    /// `touch_cost` crossings.
    fn cost_since(&self, before: &[f64], touch_cost: f64) -> f64 {
        let moved: Vec<bool> =
            self.x.iter().zip(before).map(|(a, b)| (a - b).abs() > 1e-6).collect();
        let moved_nodes: Vec<usize> = (0..moved.len()).filter(|&node| moved[node]).collect();
        let has_moved = |edge: usize| self.edges[edge].iter().any(|&node| moved[node]);
        let cost = |x: &[f64]| {
            let nearness_cost = |edge, node| match self.distance(x, edge, node) {
                distance if distance < CLEARANCE => {
                    touch_cost * (1.0 + (CLEARANCE - distance) / 10.0)
                }
                distance => (1.0 - distance / self.preferred_clearance(edge, node)).max(0.0) * 3.0,
            };
            let mut cost = 0.0;
            for (at, &edge) in self.edges.iter().enumerate() {
                if !has_moved(at) {
                    cost += moved_nodes.iter().map(|&node| nearness_cost(edge, node)).sum::<f64>();
                    continue;
                }
                let may_cross =
                    self.may_cross[at].iter().filter(|&&other| other > at || !has_moved(other));
                cost += may_cross
                    .filter(|&&other| self.edges_cross(x, edge, self.edges[other]))
                    .count() as f64;
                cost +=
                    self.nodes_spanned_by(edge).map(|node| nearness_cost(edge, node)).sum::<f64>();
                cost += (x[edge[0]] - x[edge[1]]).abs() / 200.0;
            }
            cost
        };
        cost(&self.x) - cost(before)
    }

    /// The nodes in the layers of an edge's ends and in those between.
    fn nodes_spanned_by(&self, [low, high]: [usize; 2]) -> impl Iterator<Item = usize> {
        self.layers[self.layer_of[high]..=self.layer_of[low]].iter().flatten().copied()
    }

    /// Twice the signed area of the triangle of an edge and a node.
    fn signed_area(&self, x: &[f64], [a, b]: [usize; 2], node: usize) -> f64 {
        let y = |at: usize| self.nodes[at].y;
        (x[b] - x[a]) * (y(node) - y(a)) - (y(b) - y(a)) * (x[node] - x[a])
    }

    fn edges_cross(&self, x: &[f64], one: [usize; 2], other: [usize; 2]) -> bool {
        let separates = |edge, [a, b]: [usize; 2]| {
            self.signed_area(x, edge, a) * self.signed_area(x, edge, b) < 0.0
        };
        separates(one, other) && separates(other, one)
    }

    /// An edge that passes through a layer should miss the text there too.
    fn preferred_clearance(&self, [low, high]: [usize; 2], node: usize) -> f64 {
        let Node { y, radius, width } = self.nodes[node];
        let passes = self.nodes[low].y < y && y < self.nodes[high].y;
        if passes { PREFERRED_CLEARANCE.max(width / 2.0 - radius) } else { PREFERRED_CLEARANCE }
    }

    /// From an edge to the rim of a node; infinite for its own ends and for nodes far from it.
    fn distance(&self, x: &[f64], edge @ [low, high]: [usize; 2], node: usize) -> f64 {
        let Node { y, radius, width } = self.nodes[node];
        let (bottom, top, reach) =
            (self.nodes[low].y, self.nodes[high].y, width / 2.0 + PREFERRED_CLEARANCE);
        let beside = x[node] + reach < x[low].min(x[high]) || x[node] - reach > x[low].max(x[high]);
        if beside || y < bottom || y > top || edge.contains(&node) {
            return f64::INFINITY;
        }
        let (run, rise) = (x[high] - x[low], top - bottom);
        self.signed_area(x, edge, node).abs() / (run * run + rise * rise).sqrt() - radius
    }

    fn is_clear(&self) -> bool {
        let clears = |edge| {
            self.nodes_spanned_by(edge).all(|at| self.distance(&self.x, edge, at) >= CLEARANCE)
        };
        self.edges.iter().copied().all(clears)
    }
}
