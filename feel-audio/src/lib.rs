//! Sound and rumble for feel cues, on kira.
