//! Whole cues that play by name, each a commented cue file.

/// One cue of the catalogue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The name that it plays by.
    pub name: &'static str,
    /// The group that it is listed under, such as `combat`.
    pub category: &'static str,
    /// A cue file that defines this cue alone, to copy and edit.
    pub text: &'static str,
}

/// The entry named `name`.
pub fn find(name: &str) -> Option<&'static Entry> {
    ENTRIES.iter().find(|entry| entry.name == name)
}

macro_rules! entries {
    ($($category:ident: $($name:ident)*;)*) => {
        /// Every cue, category by category.
        pub const ENTRIES: &[Entry] = &[$($(Entry {
            name: stringify!($name),
            category: stringify!($category),
            text: include_str!(concat!("../cues/", stringify!($category), "/", stringify!($name), ".json")),
        },)*)*];
    };
}

entries! {
    action: slash heavy_slash fire_hit ice_hit lightning dust_land dash_burst coin_pickup heal
        level_up explosion magic_circle;
    combat: muzzle_flash shotgun_smoke pellet_impact_stone pellet_impact_metal pellet_impact_flesh
        blood_spray blood_mist blood_decal scorch shell_eject hit_spark hit_dust;
    fire: fire_small fire_large ember fire_smoke burning_actor heat_distortion fire_light;
    frost: frost_burst ice_shards frost_mist frost_decal freeze_overlay;
    electric: spark arc_card electric_hit pulse_light screen_flash;
    acid: acid_splash acid_drip acid_pool acid_smoke acid_decal;
    magic: portal glyph soul red_eye_glow magic_mist teleport vanish boss_aura;
    environment: dust floating_ash fog_strip smoke_column falling_debris dripping_water rain snow
        wind_dust light_shaft_dust ambient_embers;
    play: jump hard_landing wall_slide hurt low_health parry critical_hit boss_finisher charge_up
        button_press invalid_action confetti falling_leaves goo_drips stunned;
}
