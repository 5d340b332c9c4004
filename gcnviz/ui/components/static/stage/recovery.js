// Getting a stage back after the network was lost, or the server has restarted.
// Streamlit reconnects by itself. Only a run of the page can say which feed there is now.

const EVERY_MS = 2000;

export class Recovery {
  timer = 0;
  wasPlaying = false;

  /** @param {() => boolean} runThePage False once the stage is gone. */
  constructor(runThePage) {
    this.runThePage = runThePage;
  }

  /** @param {boolean} isPlaying */
  begin(isPlaying) {
    this.wasPlaying = isPlaying;
    this.timer ||= setInterval(() => this.runThePage() || this.end(), EVERY_MS);
  }

  /** Return whether a run was playing, which the server will have paused for want of a watcher. */
  end() {
    const wasPlaying = Boolean(this.timer) && this.wasPlaying;
    clearInterval(this.timer);
    this.timer = 0;
    return wasPlaying;
  }
}
