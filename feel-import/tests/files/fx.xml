<?xml version="1.0" encoding="ISO-8859-1"?>
<effects>
  <particleeffect name="geyser" maxparticles="40" rate="0.02">
    <particle image="MIST_A, MIST_B" scale="0.4,0.2" finalscale="1.1" lifespan="20" fade="true"
              speed="2" movedir="90" movedirvar="0" acceleration="0,0">
      <axialsinoffset axis="x" amp="3,9" freq="6.283185307" phaseshift="0"/>
    </particle>
  </particleeffect>
  <!-- <particleeffect name="unused"/> -->
  <particleeffect name="puff" maxparticles="9" margin="3">
    <particle image="MIST_A" scale="1" lifespan="9" speed="4" dampening="0.9" directed="true"/>
  </particleeffect>
  <ambientparticleeffect name="drizzle" maxparticles="30" margin="100">
    <particle image="MIST_A" scale="0.2" speed="4, 8" movedir="-90" acceleration="0,-0.01"/>
  </ambientparticleeffect>
</effects>
