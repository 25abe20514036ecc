//! Workloads of cues.
