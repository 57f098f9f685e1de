package testenv

import (
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// slurmConf takes the folder, the host, the user and two ports.
const slurmConf = `ClusterName=test
SlurmctldHost=%[2]s(127.0.0.1)
SlurmUser=%[3]s
SlurmdUser=%[3]s
SlurmctldPort=%[4]d
SlurmdPort=%[5]d
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthType=auth/munge
AuthInfo=socket=%[1]s/munge.sock
StateSaveLocation=%[1]s/state
SlurmdSpoolDir=%[1]s/spool
SlurmctldPidFile=%[1]s/slurmctld.pid
SlurmdPidFile=%[1]s/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
ReturnToService=2
NodeName=n1 NodeHostname=%[2]s NodeAddr=127.0.0.1 CPUs=32
PartitionName=all Nodes=ALL Default=YES State=UP
`

// Slurm starts a cluster of one node on loopback, as the current user, which
// lasts until the test ends. It returns the value for SLURM_CONF.
func Slurm(tb testing.TB) (conf string) {
	tb.Helper()
	sinfo, scancel, squeue := Tool(tb, "sinfo"), Tool(tb, "scancel"), Tool(tb, "squeue")
	munged, slurmctld, slurmd := daemon(tb, "munged"), daemon(tb, "slurmctld"), daemon(tb, "slurmd")
	dir, err := os.MkdirTemp("", "slurm") //nolint:usetesting // the test's own may be too long for the path of a socket
	must(tb, err)
	tb.Cleanup(func() { must(tb, os.RemoveAll(dir)) })
	c := cluster{tb, dir}
	c.configure()

	c.start(munged, "--foreground", "--force", "--socket="+c.path("munge.sock"), "--key-file="+c.path("key"),
		"--pid-file="+c.path("munge.pid"), "--seed-file="+c.path("seed"))
	c.await("munged to listen", func() bool {
		_, err := os.Stat(c.path("munge.sock"))
		return err == nil
	})
	c.start(slurmctld, "-D")
	c.start(slurmd, "-D", "-N", "n1")
	c.await("the node to be idle", func() bool { return c.prints("idle", sinfo, "--noheader", "--partition=all", "--format=%T") })
	tb.Cleanup(func() { // a job would outlive the daemons
		_ = c.command(scancel, "--user="+strconv.Itoa(os.Getuid())).Run() // if it fails, so does the wait
		c.await("the jobs to end", func() bool { return c.prints("", squeue, "--noheader") })
	})
	return c.path("slurm.conf")
}

// daemon also looks where only root's PATH leads.
func daemon(tb testing.TB, name string) string {
	tb.Helper()
	if path, err := exec.LookPath(filepath.Join("/usr/sbin", name)); err == nil {
		return path
	}
	return Tool(tb, name)
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

type cluster struct {
	tb  testing.TB
	dir string
}

func (c cluster) path(name string) string { return filepath.Join(c.dir, name) }

func (c cluster) configure() {
	host, err := os.Hostname()
	must(c.tb, err)
	host, _, _ = strings.Cut(host, ".")
	me, err := user.Current()
	must(c.tb, err)
	settings := []any{c.dir, host, me.Username}
	for range 2 {
		listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
		must(c.tb, err)
		defer func() { must(c.tb, listener.Close()) }()
		settings = append(settings, netip.MustParseAddrPort(listener.Addr().String()).Port())
	}
	must(c.tb, errors.Join(
		os.Mkdir(c.path("state"), 0o700), os.Mkdir(c.path("spool"), 0o700),
		os.WriteFile(c.path("key"), []byte(rand.Text()+rand.Text()), 0o600),
		os.WriteFile(c.path("slurm.conf"), fmt.Appendf(nil, slurmConf, settings...), 0o600)))
}

// command drops the variables of any other cluster.
func (c cluster) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = c.dir, []string{"PATH=" + os.Getenv("PATH"), "SLURM_CONF=" + c.path("slurm.conf")}
	return cmd
}

func (c cluster) prints(want, program string, args ...string) bool {
	out, err := c.command(program, args...).Output()
	return err == nil && strings.TrimSpace(string(out)) == want
}

func (c cluster) start(program string, args ...string) {
	log, err := os.OpenFile(c.path("log"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	must(c.tb, err)
	cmd := c.command(program, args...)
	cmd.Stdout, cmd.Stderr = log, log
	must(c.tb, errors.Join(cmd.Start(), log.Close()))
	c.tb.Cleanup(func() {
		_ = cmd.Process.Signal(syscall.SIGTERM) // it may have ended already
		defer time.AfterFunc(10*time.Second, func() { _ = cmd.Process.Kill() }).Stop()
		_ = cmd.Wait()
	})
}

func (c cluster) await(what string, holds func() bool) {
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			log, _ := os.ReadFile(c.path("log"))
			c.tb.Fatalf("gave up waiting for %s:\n%s", what, log[max(0, len(log)-4000):])
		}
	}
}
