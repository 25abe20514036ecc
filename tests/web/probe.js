// Runs before the page's own scripts. It lets the test step frames by hand, and listens to the sound.
(() => {
    let waiting = [];
    let clock = 1e12;
    Date.now = () => clock;
    window.requestAnimationFrame = (callback) => waiting.push(callback);
    window.cancelAnimationFrame = () => { waiting = []; };

    // A picture can be read back only in the task that drew it.
    window.step = (frames, milliseconds) => {
        for (let frame = 0; frame < frames; frame++) {
            clock += milliseconds;
            waiting.splice(0).forEach((callback) => callback(clock));
        }
        // macroquad leaves stray alpha, which the page's black background hides.
        const game = document.querySelector("canvas");
        const copy = Object.assign(document.createElement("canvas"), { width: game.width, height: game.height });
        copy.getContext("2d", { alpha: false }).drawImage(game, 0, 0);
        return copy.toDataURL().split(",")[1];
    };

    window.loudest = 0;
    const start = AudioBufferSourceNode.prototype.start;
    AudioBufferSourceNode.prototype.start = function (when) {
        // It counts once it has been played to its end.
        this.onended = () => { window.loudest = Math.max(window.loudest, ...this.buffer.getChannelData(0)); };
        start.call(this, when);
    };

    window.fetching = 0;
    const send = XMLHttpRequest.prototype.send;
    XMLHttpRequest.prototype.send = function () {
        window.fetching++;
        this.addEventListener("loadend", () => window.fetching--);
        send.call(this);
    };
})();
