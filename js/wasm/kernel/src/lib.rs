//! The compiled half of the npm package. The TypeScript in `js/src` checks types, and stages each call's arguments in
//! the order in which the function of the same name here takes them.

mod bodies;
mod cast;
mod grid;
mod ground;
mod mesh;
mod sample;
mod stage;
mod terrain;
