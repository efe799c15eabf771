import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { hostname, tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { vi } from 'vitest';

async function freePorts(address: string, count: number): Promise<number[]> {
  const servers = Array.from({ length: count }, () => createServer().listen(0, address));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => server[Symbol.asyncDispose]()));
  return ports;
}

/** A real Slurm of one node with two cores, on loopback, with all its files in a temporary folder. */
export class Cluster {
  readonly #folder = mkdtempSync(join(tmpdir(), 'spanlab-slurm-'));
  readonly #daemons: ChildProcess[] = [];
  readonly config = join(this.#folder, 'slurm.conf');

  /** Runs one of Slurm's commands on this cluster. */
  async command(name: string, ...args: string[]): Promise<string> {
    const env = { ...process.env, SLURM_CONF: this.config };
    return (await promisify(execFile)(name, args, { env })).stdout.trim();
  }

  async start(): Promise<void> {
    const path = (name: string) => join(this.#folder, name);
    const node = hostname().split('.')[0];
    // Slurm listens either on every interface or at the address of the machine's name.
    const { address } = await lookup(hostname(), 4);
    if (!address.startsWith('127.')) {
      throw new Error(
        `The test cluster must stay on loopback. Give ${hostname()} such an address in /etc/hosts.`,
      );
    }
    const [controllerPort, nodePort] = await freePorts(address, 2);
    const { username } = userInfo();
    writeFileSync(path('munge.key'), randomBytes(128), { mode: 0o600 });
    writeFileSync(
      this.config,
      `ClusterName=spanlab
      SlurmctldHost=${node}(${address})
      SlurmctldPort=${controllerPort}
      SlurmdPort=${nodePort}
      CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
      SlurmUser=${username}
      SlurmdUser=${username}
      AuthInfo=socket=${path('munge.socket')},cred_expire=5
      StateSaveLocation=${path('state')}
      SlurmdSpoolDir=${path('spool')}
      SlurmctldPidFile=${path('slurmctld.pid')}
      SlurmdPidFile=${path('slurmd.pid')}
      SlurmctldLogFile=${path('slurmctld.log')}
      SlurmdLogFile=${path('slurmd.log')}
      ProctrackType=proctrack/linuxproc
      TaskPlugin=task/none
      MpiDefault=none
      SelectType=select/cons_tres
      SelectTypeParameters=CR_CPU
      SchedulerParameters=batch_sched_delay=0,sched_interval=1,bf_interval=1
      PreemptType=preempt/partition_prio
      PreemptMode=CANCEL
      SlurmdParameters=config_overrides
      NodeName=${node} NodeAddr=${address} CPUs=2 RealMemory=64000
      PartitionName=main Nodes=ALL Default=YES PriorityTier=1
      PartitionName=urgent Nodes=ALL PriorityTier=2 PreemptMode=OFF
      `.replaceAll(/^ +/gm, ''),
    );
    const files = ['socket', 'key-file', 'pid-file', 'seed-file'];
    const mungeFiles = files.map((option) => `--${option}=${path(`munge.${option.replace('-file', '')}`)}`);
    await this.#daemon('munged', '--foreground', '--force', ...mungeFiles);
    const patience = { timeout: 60_000, interval: 200 };
    await vi.waitFor(() => this.command('munge', '--no-input', `--socket=${path('munge.socket')}`), patience);
    await this.#daemon('slurmctld', '-D');
    await this.#daemon('slurmd', '-D', '-N', node!);
    const state = () =>
      this.command('sinfo', '--noheader', '--partition=main', '--format=%T').catch(() => '');
    await vi
      .waitUntil(async () => (await state()) === 'idle', patience)
      .catch((cause) => {
        throw new Error(`Slurm did not start:\n${readFileSync(path('slurmctld.log'), 'utf8')}`, { cause });
      });
  }

  async #daemon(name: string, ...args: string[]): Promise<void> {
    const env = { ...process.env, SLURM_CONF: this.config, PATH: `${process.env.PATH}:/usr/sbin` };
    const daemon = spawn(name, args, { env, stdio: 'ignore' });
    await once(daemon, 'spawn').catch((cause) => {
      throw new Error(`${name} is missing. Install slurmctld, slurmd, slurm-client and munge.`, { cause });
    });
    this.#daemons.unshift(daemon);
  }

  async stop(): Promise<void> {
    try {
      if (this.#daemons.length === 3) {
        await this.command('scancel', `--user=${userInfo().username}`);
        await vi.waitUntil(async () => !(await this.command('squeue', '--noheader')), { timeout: 60_000 });
      }
    } finally {
      for (const daemon of this.#daemons) if (daemon.kill()) await once(daemon, 'exit');
      rmSync(this.#folder, { recursive: true, force: true });
    }
  }
}
