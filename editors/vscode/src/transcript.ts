/** A longer capture keeps its start, where the first errors are, and its end. */
const HALF_LIMIT = 4 << 20;

// eslint-disable-next-line no-control-regex -- terminal escape sequences
const ESCAPES = /\x1b(\[[0-9;?]*[A-Za-z]|\][^\x07\x1b]*(\x07|\x1b\\))/g;

/** The output of one terminal command, in bounded memory. */
export class Transcript {
  private head = "";
  private tail = "";

  append(chunk: string): void {
    if (this.head.length < HALF_LIMIT) this.head += chunk;
    else this.tail += chunk;
    if (this.tail.length > 2 * HALF_LIMIT) this.tail = "\n" + this.tail.slice(-HALF_LIMIT);
  }

  /** Whether a nested shell, as in a container, is waiting for its next command. */
  endsAtPrompt(): boolean {
    return /[$#%>❯] $/.test((this.head.slice(-500) + this.tail.slice(-500)).replace(ESCAPES, ""));
  }

  take(): string {
    const text = this.head + this.tail;
    this.head = this.tail = "";
    return text;
  }
}
