//! Hunts on new seeds.
