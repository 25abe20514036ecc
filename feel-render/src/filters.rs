//! Leaves that recolour what is drawn.

use feel::describe::Limits;
use feel::{
    Compiler, Drive, Easing, Leaf, NameId, Plan, Player, Problem, Property, Rgba, Role, Target,
    Value, Vec2, leaf,
};

leaf! {
    /// Washes the host in one colour for an instant, and keeps its outline.
    pub fn hit_flash() -> HitFlash in Flash with pulse(0.12, 0.5, Easing::Linear) {
        /// The colour that it mixes toward. Its alpha weakens the flash.
        color: Value<Rgba> = 0xffffff,
        /// How far it mixes at the peak.
        peak: Value<f32> = 1.0 => Limits::NON_NEGATIVE,
        /// Who flashes.
        host: Role = "owner",
    }
}

impl Leaf for HitFlash {
    fn lower(&self, compiler: &mut Compiler) -> Result<Plan, Problem> {
        let level = Property::Level("hit_flash".into());
        let drive = Drive::new(level, self.peak.map(Vec2::splat), self.envelope()).on(&self.host);
        compiler.drive(Drive { color: Some(self.color.clone()), ..drive })
    }
}

/// All the flashes on `target` as one: its colour times its strength, then the strength.
///
/// A pixel `c` becomes `c * (1 - strength) + colour`. Later flashes go over earlier ones.
#[inline]
pub fn flash_of(player: &Player, target: impl Into<Target>) -> [f32; 4] {
    const HIT_FLASH: NameId = NameId::ascii("hit_flash");
    let flashes = player.levels(target).filter(|(name, _)| name.id() == HIT_FLASH);
    flashes.fold([0.0; 4], |over, (_, flash)| {
        let [red, green, blue, alpha] = flash.color().0;
        let share = (1.0 - over[3]) * flash.amount.x.clamp(0.0, 1.0) * alpha;
        [over[0] + red * share, over[1] + green * share, over[2] + blue * share, over[3] + share]
    })
}
