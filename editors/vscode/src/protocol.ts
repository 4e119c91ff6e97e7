// The server's additions to the protocol; docs/editors.md describes them.
import { Location, NotificationType, NotificationType0, Position, Range, RequestType } from "vscode-languageclient";

/** With both fields, only the kernels that reach the function there. */
export interface KernelsParams {
  uri?: string;
  position?: Position;
}

export interface Kernel {
  name: string;
  function: string;
  location: Location;
}

export interface Status {
  kernels: number;
  /** Findings that have no file, and settings that cannot be read. */
  problems: string[];
}

export interface DeviceCode {
  uri: string;
  ranges: Range[];
}

export type BuildOutput = { text: string; command?: string; exitCode?: number; cwd?: string } | { uri: string };

export const kernelsRequest = new RequestType<KernelsParams, Kernel[], void>("sycl/kernels");
export const buildOutputRequest = new RequestType<BuildOutput, { findings: number }, void>("sycl/buildOutput");
export const clearBuildFindingsNotification = new NotificationType0("sycl/clearBuildFindings");
export const statusNotification = new NotificationType<Status>("sycl/status");
export const deviceCodeNotification = new NotificationType<DeviceCode>("sycl/deviceCode");
