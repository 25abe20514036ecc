// feel's sound on the web, as a plugin for miniquad's gl.js. Load it after that, and before `load(…)`.
//
// It mixes a little ahead on the page's thread and queues the blocks back to back. Unlike an audio
// worklet, that needs neither shared memory nor HTTPS.
(() => {
    "use strict";

    const BLOCK_FRAMES = 512;
    // Seconds mixed ahead. It grows when slow frames starve the queue, and shrinks back over time.
    const LEAST_LEAD = 0.05;
    const MOST_LEAD = 0.25;
    let lead = LEAST_LEAD;

    let context = null;
    // Where the next block starts, in whole frames, so that blocks meet without a click.
    let nextFrame = 0;
    let lastTopUp = 0;

    function mix() {
        const address = wasm_exports.feel_audio_render(BLOCK_FRAMES);
        return new Float32Array(wasm_memory.buffer, address >>> 0, 2 * BLOCK_FRAMES);
    }

    function queue(samples) {
        if (samples.some((sample) => sample !== 0)) {
            const buffer = context.createBuffer(2, BLOCK_FRAMES, context.sampleRate);
            const [left, right] = [buffer.getChannelData(0), buffer.getChannelData(1)];
            for (let frame = 0; frame < BLOCK_FRAMES; frame++) {
                left[frame] = samples[2 * frame];
                right[frame] = samples[2 * frame + 1];
            }
            const source = new AudioBufferSourceNode(context, { buffer });
            source.connect(context.destination);
            source.start(nextFrame / context.sampleRate);
        }
        nextFrame += BLOCK_FRAMES;
    }

    function topUp() {
        const rate = context.sampleRate;
        const clock = performance.now() / 1000;
        if (context.state !== "running") {
            // Until the first click nothing may be heard. Those sounds pass, and do not pile up for it.
            // The click's own sound waits, since the device takes a moment to start.
            if (document.hidden || navigator.userActivation?.hasBeenActive) return;
            lastTopUp = Math.max(lastTopUp, clock - 1);
            for (; lastTopUp < clock; lastTopUp += BLOCK_FRAMES / rate) mix();
            return;
        }
        lead = Math.max(LEAST_LEAD, lead - 0.005 * (clock - lastTopUp));
        lastTopUp = clock;
        const now = Math.ceil(context.currentTime * rate);
        if (nextFrame < now) {
            lead = Math.min(MOST_LEAD, lead * 1.5);
            // The clock moves in jumps, and a block that starts late would overlap the next.
            nextFrame = now + 3 * BLOCK_FRAMES;
        }
        while (nextFrame < now + lead * rate) queue(mix());
    }

    function open() {
        if (context === null && window.AudioContext !== undefined) {
            context = new AudioContext({ latencyHint: "interactive" });
            // Browsers start sound only from a gesture.
            for (const gesture of ["pointerdown", "pointerup", "keydown"]) {
                window.addEventListener(gesture, () => context.resume(), { capture: true });
            }
            // A hidden page gets no frames, so its game stands still.
            document.addEventListener("visibilitychange", () =>
                document.hidden ? context.suspend() : context.resume());
            setInterval(topUp, 8);
        }
        return context?.sampleRate ?? 0;
    }

    miniquad_add_plugin({
        name: "feel_audio",
        version: 1,
        register_plugin: (imports) => { imports.env.feel_audio_open = open; },
    });
})();
