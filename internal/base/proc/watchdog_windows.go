package proc

import (
	"os/exec"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// isolate keeps the console's Ctrl-C from reaching cmd.
func isolate(cmd *exec.Cmd) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.CreationFlags |= windows.CREATE_NEW_PROCESS_GROUP
}

// Shell returns the command that runs a shell line.
func Shell(line string) *exec.Cmd {
	cmd := exec.Command("cmd.exe")
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /S /C "` + line + `"`}
	return cmd
}

// watchdog is a job object, whose processes Windows kills when this process
// ends. Directories stay if this process is killed.
type watchdog struct {
	job windows.Handle
}

func (w *watchdog) start([]string) (err error) {
	if w.job, err = windows.CreateJobObject(nil, nil); err != nil {
		return err
	}
	var info windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	info.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(w.job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&info)), uint32(unsafe.Sizeof(info)))
	return err
}

// announce does nothing: a program is put into its job just after it has started.
func (*watchdog) announce(*exec.Cmd) error { return nil }

// adopt does nothing: no process leaves its job.
func (*watchdog) adopt(string) error { return nil }

func (w *watchdog) watch(pid int) error {
	if pid == 0 {
		return nil
	}
	process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, false, uint32(pid))
	if err != nil {
		return err
	}
	defer func() { _ = windows.CloseHandle(process) }()
	return windows.AssignProcessToJobObject(w.job, process)
}

func (w *watchdog) dismiss()          { _ = windows.CloseHandle(w.job) }
func (w *watchdog) terminate(pid int) { w.kill(pid) }
func (w *watchdog) kill(int)          { _ = windows.TerminateJobObject(w.job, 1) }

func (w *watchdog) alive(int) bool {
	var info struct { // JOBOBJECT_BASIC_ACCOUNTING_INFORMATION
		_      [4]int64
		_, _   uint32
		active uint32
		_      uint32
	}
	err := windows.QueryInformationJobObject(w.job, windows.JobObjectBasicAccountingInformation,
		uintptr(unsafe.Pointer(&info)), uint32(unsafe.Sizeof(info)), nil)
	return err == nil && info.active > 0
}
