package discover

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"terraform.local/nubes/internal/scan/recipe"
	"terraform.local/nubes/internal/secret"
)

// maxComplaint is how much of a failed command's stderr is reported, in bytes.
const maxComplaint = 500

// run gets rows from the output of a program, which is run without a shell.
func (s *findSource) run(ctx context.Context, fill *filler) ([]row, error) {
	var args []string
	for _, template := range s.find.Command {
		args = append(args, fill.escaped(template, func(path, before, value string) string {
			if before == "" && strings.HasPrefix(value, "-") && recipe.Root(path) != "env" {
				fill.err = fmt.Errorf("%s begins with a dash, and would be taken for a flag; pass it as --flag={%[1]s} or in env", path)
			}
			return value
		}))
	}
	// A setting that the user did not give leaves the variable as it is.
	env := map[string]string{}
	for name, templates := range s.Recipe.Commands.Env {
		env[name] = recipe.ExpandFirst(templates, fill.value)
	}
	for name, template := range s.find.Env {
		if _, missing := recipe.Expand(template, fill.value); recipe.Root(missing) != "provider" && recipe.Root(missing) != "env" {
			env[name] = fill.text(template)
		}
	}
	if fill.err != nil {
		return nil, fill.err
	}
	var added []string
	for _, name := range slices.Sorted(maps.Keys(env)) {
		if env[name] != "" {
			added = append(added, name+"="+env[name])
		}
	}
	environment := append(os.Environ(), added...)
	fill.secrets.Add(secret.InEnvironment(environment)...)
	var all []row
	for page, seen := args, map[string]bool{}; ; {
		output, err := s.once(fmt.Sprintf("%q %q", page, added), func() (any, error) { return s.execute(ctx, page, environment, &fill.secrets) })
		if err != nil {
			return all, err
		}
		rows, err := rowsAt(output, s.find.Rows)
		all = append(all, rows...)
		cursor := textIn(output, s.find.Paging.Cursor)
		// Some APIs answer the last cursor with no rows, and with that cursor again.
		if err != nil || cursor == "" || len(all) > s.Limit || seen[cursor] && len(rows) == 0 {
			return all, err
		}
		if seen[cursor] || len(seen) > s.Limit {
			return all, errEndless
		}
		page, seen[cursor] = append(slices.Clone(args), s.find.Paging.Param+"="+cursor), true
	}
}

func (f *Finder) execute(ctx context.Context, args, environment []string, secrets *secret.Redactor) (string, error) {
	if err := f.slots.Acquire(ctx, 1); err != nil {
		return "", err
	}
	defer f.slots.Release(1)
	ctx, cancel := context.WithTimeoutCause(ctx, f.Timeout, fmt.Errorf("it did not end in %s", f.Timeout))
	defer cancel()
	stdout, stderr := cappedBuffer{full: cancel}, cappedBuffer{full: cancel}
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Env, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = environment, &stdout, &stderr, time.Second
	switch err := cmd.Run(); {
	case stdout.overflowed || stderr.overflowed:
		return "", errTooLarge
	case err == nil:
		return strings.TrimPrefix(stdout.buffer.String(), "\ufeff"), nil
	case errors.Is(err, exec.ErrNotFound):
		return "", fmt.Errorf("%s is not on PATH; install it, or leave the type out with --exclude-types", args[0])
	case ctx.Err() != nil:
		return "", context.Cause(ctx)
	default:
		// It is cut only now, since half a secret would not be recognised.
		complaint := strings.Join(strings.Fields(secrets.Redact(stderr.buffer.String())), " ")
		complaint = strings.ToValidUTF8(complaint[:min(len(complaint), maxComplaint)], "")
		return "", errors.New(strings.TrimSuffix(err.Error()+": "+complaint, ": "))
	}
}

// cappedBuffer calls full instead of growing past maxAnswer.
type cappedBuffer struct {
	buffer     bytes.Buffer
	full       func()
	overflowed bool
}

func (b *cappedBuffer) Write(data []byte) (int, error) {
	if b.buffer.Len()+len(data) > maxAnswer {
		b.overflowed = true
		b.full()
		return 0, errTooLarge
	}
	return b.buffer.Write(data)
}
