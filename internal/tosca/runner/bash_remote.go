package runner

import (
	"archive/tar"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"terraform.local/nubes/internal/tosca/value"
)

//go:embed remote.bash
var remote string

const (
	// ownFolder holds what we send beside the job's files.
	ownFolder = ".nubes"
	// sectionMark sets the harness's files apart from each other, and from what a login script prints.
	sectionMark = "\x00nubes-tosca\x00\x00"
)

var (
	variableName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)
	remoteFolder = regexp.MustCompile(`nubes-tosca-folder=(/[^\r\n]*)`)
)

// runRemote sends the files with one call of ssh, which is safe to repeat, and runs the script with another, which is not.
func (s script) runRemote(ctx context.Context) (inherited, exported string, err error) {
	archive, err := s.pack()
	defer os.Remove(archive)
	if err != nil {
		return "", "", err
	}
	receive := `sh -c 'umask 077 && mkdir -p %[1]s && cd %[1]s && tar -xmf - && echo nubes-tosca-folder="$PWD"'`
	said, err := reach(ctx, s.Job, fmt.Sprintf(receive, s.Host.Dir), archive, false)
	if err != nil {
		return "", "", err
	}
	folder := remoteFolder.FindStringSubmatch(said)
	if folder == nil {
		return "", "", fmt.Errorf("%s took no files; does the account have a shell? It said: %s", s.Host, said)
	}
	stdin, request, err := os.Pipe()
	if err != nil {
		return "", "", err
	}
	defer stdin.Close()
	defer request.Close() // only now, since its end stops the script
	text := s.request(folder[1])
	go func() { _, _ = request.WriteString(text) }() // if this fails, so does ssh

	run := s.ssh(fmt.Sprintf("sh -c 'cd %s && exec bash %s/remote.bash'", s.Host.Dir, ownFolder))
	run.stdin, run.stdout = stdin, nil
	saved, err := run.capture(ctx, s.Dir)
	sections := strings.Split(saved, sectionMark)
	if err == nil && len(sections) != 3 {
		err = errors.New("its results did not come back")
	}
	if err != nil {
		return "", "", fmt.Errorf("%s on %s: %w", s.Entry, s.Host, err)
	}
	return sections[1], sections[2], nil
}

func attachedFolder(bundle string) string { return path.Join(ownFolder, filepath.Base(bundle)) }

// pack writes the archive of all that the host needs, and returns its path.
func (s script) pack() (string, error) {
	file, err := os.CreateTemp(s.Dir, ".archive")
	if err != nil {
		return "", err
	}
	archive := tar.NewWriter(file)
	add := func(name string, data []byte) error {
		if err := archive.WriteHeader(&tar.Header{Name: name, Mode: 0o700, Size: int64(len(data))}); err != nil {
			return err
		}
		_, err := archive.Write(data)
		return err
	}
	err = errors.Join(
		add(ownFolder+"/harness.bash", runnable("harness.bash", []byte(harness))),
		add(ownFolder+"/remote.bash", runnable("remote.bash", []byte(remote))),
		eachFile(s.Files, func(name string, data []byte) error { return add(name, runnable(name, data)) }),
	)
	for _, bundle := range s.Attached {
		err = errors.Join(err, eachFile(bundle, func(name string, data []byte) error { return add(path.Join(attachedFolder(bundle), name), data) }))
	}
	return file.Name(), errors.Join(err, archive.Close(), file.Close())
}

// request returns the standard input of remote.bash, for a job whose files are in folder.
func (s script) request(folder string) string {
	var moves, env []string
	for _, bundle := range s.Attached {
		here, there := bundle+string(filepath.Separator), path.Join(folder, attachedFolder(bundle))+"/"
		moves = append(moves, here, there, strings.Trim(value.JSON(here), `"`), there)
	}
	moved := strings.NewReplacer(moves...)
	for _, variable := range s.env {
		if name, _, _ := strings.Cut(variable, "="); variableName.MatchString(name) {
			env = append(env, moved.Replace(variable))
		} else {
			s.Warn(fmt.Sprintf("input %q is not sent to %s: Bash has no variable of such a name", name, s.Host))
		}
	}
	named := func(names []string) []string {
		return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !variableName.MatchString(name) })
	}
	var text strings.Builder
	for _, list := range [][]string{{s.Entry}, s.options, named(s.Unset), env, named(s.Outputs)} {
		for _, item := range append(list, "") {
			text.WriteString(item + "\x00")
		}
	}
	return text.String()
}

// Clean removes the node's folder from the job's host, if that answers at once.
func (Bash) Clean(ctx context.Context, job Job) error {
	remove := job.ssh(fmt.Sprintf("sh -c 'rm -rf %s && { rmdir -p %s 2>/dev/null; true; }'", job.Host.Dir, path.Dir(job.Host.Dir)))
	remove.stdout, remove.stderr = nil, nil
	if said, err := remove.capture(ctx, job.Dir); err != nil {
		return fmt.Errorf("%w: %s", err, lastLine(said))
	}
	return nil
}
