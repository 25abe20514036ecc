//! Particles for feel cues: one emitter model, exact at any frame rate.
