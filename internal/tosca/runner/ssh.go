package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"
)

// ErrUnreachable is the cause of a job's failure if ssh could not log in to its host.
var ErrUnreachable = errors.New("cannot log in")

// How long ssh is tried again, unless the job has a limit. A new machine opens its port before it has its user's key.
const (
	waitForNewHost = 5 * time.Minute
	waitForNewKey  = 90 * time.Second
	waitForHost    = 30 * time.Second
)

// ssh returns the user's ssh, about to run a command on the job's host.
func (job Job) ssh(command string) process {
	args := []string{"-T", "-o", "BatchMode=yes", "-o", "StrictHostKeyChecking=accept-new", "-o", "ConnectTimeout=15", "-o", "ServerAliveInterval=30"}
	if job.Host.Port != "" {
		args = append(args, "-p", job.Host.Port)
	}
	if job.Host.User != "" {
		args = append(args, "-l", job.Host.User)
	}
	return job.process("ssh", append(args, job.Host.Address, command)...)
}

// reach runs a command that is safe to repeat once the host answers, with the named file, if any, as its input. It
// returns what was printed. With anyAnswer, a host that refuses the login has answered too.
func reach(ctx context.Context, job Job, command, input string, anyAnswer bool) (string, error) {
	const sshFailed, longestPause = 255, 5 * time.Second
	host := job.Host
	var deniedAt time.Time
	for start, pause := time.Now(), time.Second/4; ; pause = min(2*pause, longestPause) {
		said, err := attempt(ctx, job, command, input)
		exit, exited := errors.AsType[*exec.ExitError](err)
		if !exited || ctx.Err() != nil {
			return said, err
		} else if exit.ExitCode() != sshFailed {
			return "", fmt.Errorf("preparing %s: %w: %s", host, err, lastLine(said))
		}
		fmt.Fprint(job.Log, said)
		patience, remedy := waitForHost, "check the address, and that endpoint.port is the port of SSH"
		if host.New {
			patience, remedy = cmp.Or(job.Timeout, waitForNewHost), remedy+"; if it boots slowly, give it time with --timeout DURATION"
		}
		switch {
		case strings.Contains(said, "Host key verification failed"):
			patience, remedy = 0, "its host key has changed; if the machine was made anew, remove the old key with ssh-keygen -R"
		case strings.Contains(said, "Permission denied") && anyAnswer:
			return said, nil
		case strings.Contains(said, "Permission denied"):
			if deniedAt.IsZero() {
				deniedAt = time.Now()
			}
			patience, remedy = 0, "name the account with --ssh-user, and give ssh the key through its agent or configuration"
			if host.New {
				patience = deniedAt.Sub(start) + waitForNewKey
			}
		}
		if time.Since(start) >= patience {
			return "", fmt.Errorf("%w to %s: %s", ErrUnreachable, host, remedy)
		}
		select {
		case <-ctx.Done():
			return "", fmt.Errorf("%w to %s: %w", ErrUnreachable, host, ctx.Err())
		case <-time.After(pause):
		}
	}
}

func attempt(ctx context.Context, job Job, command, input string) (string, error) {
	ssh := job.ssh(command)
	ssh.stdout, ssh.stderr = nil, nil
	if input != "" {
		file, err := os.Open(input)
		if err != nil {
			return "", err
		}
		defer file.Close()
		ssh.stdin = file
	}
	return ssh.capture(ctx, job.Dir)
}

func lastLine(text string) string {
	text = strings.TrimSpace(text)
	return text[strings.LastIndex(text, "\n")+1:]
}
