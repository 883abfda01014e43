import * as vscode from "vscode";

/** Reruns a task once typing pauses. Each request cancels the run before it. */
export class Refresher implements vscode.Disposable {
  private timer?: NodeJS.Timeout;
  private run?: vscode.CancellationTokenSource;

  constructor(
    private readonly task: (token: vscode.CancellationToken) => Promise<void>,
    private readonly onFailure: (message: string) => void,
  ) {}

  request(delayMs: number): void {
    this.dispose();
    const { token } = (this.run = new vscode.CancellationTokenSource());
    this.timer = setTimeout(() => {
      this.task(token).catch((error: Error) => {
        if (!token.isCancellationRequested) this.onFailure(error.message);
      });
    }, delayMs);
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.run?.cancel();
  }
}
