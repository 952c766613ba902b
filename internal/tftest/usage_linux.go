package tftest

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Usage is what the programs of a workspace took while they were watched.
type Usage struct {
	// PeakMiB is the most memory that one process of the watched program held, and CPU the time of all of them together.
	PeakMiB float64
	CPU     time.Duration
	// AllMiB is the most memory that all programs held at once.
	AllMiB float64
}

const (
	sampleEvery = 20 * time.Millisecond
	clockTick   = 10 * time.Millisecond // the unit of times in /proc
)

var (
	residentLine = regexp.MustCompile(`VmRSS:\s+(\d+)`)
	peakLine     = regexp.MustCompile(`VmHWM:\s+(\d+)`)
	// Fields 14 and 15 of /proc/PID/stat; the second field is a name in brackets.
	cpuFields = regexp.MustCompile(`\)(?: \S+){11} (\d+) (\d+)`)
)

// Watch samples the workspace's processes until stop is called. The program is given by the start of its file's name.
func (w *Workspace) Watch(program string) (stop func() Usage) {
	var usage Usage
	ticks := map[string]float64{}
	sample := func() {
		sum := 0.0
		for _, dir := range descendants("/proc/self") {
			// A process may end at any point, and then counts as nothing.
			// The file comes first: until a new process has loaded its own, it has its parent's memory.
			file, _ := os.Readlink(filepath.Join(dir, "exe"))
			environment, _ := os.ReadFile(filepath.Join(dir, "environ"))
			status, _ := os.ReadFile(filepath.Join(dir, "status"))
			stat, _ := os.ReadFile(filepath.Join(dir, "stat"))
			resident, peak, cpu := residentLine.FindSubmatch(status), peakLine.FindSubmatch(status), cpuFields.FindSubmatch(stat)
			if resident == nil || peak == nil || cpu == nil || !strings.Contains(string(environment), "HOME="+w.Home+"\x00") {
				continue
			}
			sum += number(resident[1]) / 1024
			if strings.HasPrefix(filepath.Base(file), program) {
				usage.PeakMiB = max(usage.PeakMiB, number(peak[1])/1024)
				ticks[dir] = number(cpu[1]) + number(cpu[2])
			}
		}
		usage.AllMiB = max(usage.AllMiB, sum)
	}
	stopping, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for {
			select {
			case <-time.After(sampleEvery):
				sample()
			case <-stopping:
				return
			case <-w.t.Context().Done():
				return
			}
		}
	}()
	return func() Usage {
		close(stopping)
		<-stopped
		if usage.AllMiB == 0 {
			w.t.Error("no process was seen in /proc")
		}
		for _, spent := range ticks {
			usage.CPU += time.Duration(spent) * clockTick
		}
		return usage
	}
}

func descendants(dir string) (all []string) {
	lists, _ := filepath.Glob(filepath.Join(dir, "task", "*", "children"))
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for pid := range strings.FieldsSeq(string(children)) {
			all = append(append(all, "/proc/"+pid), descendants("/proc/"+pid)...)
		}
	}
	return all
}

func number(digits []byte) float64 {
	n, _ := strconv.Atoi(string(digits))
	return float64(n)
}
