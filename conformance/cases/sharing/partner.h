// Cases with two processes.
#pragma once

#include "../process.h"

#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>

// The other process of a case. Make it before the first HIP call. It runs `body`, and then ends.
struct Partner {
    pid_t process;
    int channel;

    SLOW explicit Partner(void (*body)(Partner& parent)) {
        int ends[2];
        CHECK_EQ(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends), 0);
        process = fork();
        channel = ends[process == 0];
        close(ends[process != 0]);
        if (process != 0) return;
        body(*this);
        exit(failures != 0);
    }

    template <class T> void send(const T& value) { pass(sendmsg, (void*)&value, sizeof value, nullptr); }
    template <class T> T receive() {
        T value;
        pass(receive_message, &value, sizeof value, nullptr);
        return value;
    }
    void send_file(int file) { pass(sendmsg, &file, sizeof file, &file); }
    int receive_file() {
        int ignored, file = -1;
        pass(receive_message, &ignored, sizeof ignored, &file);
        return file;
    }

    // Returns when the other process has got to its own `meet`.
    void meet() { send('m'), receive<char>(); }

    SLOW int status() {
        int status = -1;
        CHECK_EQ(waitpid(process, &status, 0), process);
        return status;
    }
    void join() { CHECK_EQ(status(), 0); }
    void crash() { kill(process, SIGKILL), status(); }

  private:
    static ssize_t receive_message(int socket, const msghdr* message, int) { return recvmsg(socket, (msghdr*)message, 0); }

    SLOW void pass(ssize_t (*call)(int, const msghdr*, int), void* bytes, size_t size, int* file) {
        struct {
            alignas(cmsghdr) char header[sizeof(cmsghdr)];
            int file;
        } control = {{}, file ? *file : 0};
        *(cmsghdr*)control.header = {CMSG_LEN(sizeof(int)), SOL_SOCKET, SCM_RIGHTS};
        iovec data = {bytes, size};
        msghdr message = {nullptr, 0, &data, 1, file ? &control : nullptr, file ? sizeof control : 0, 0};
        if (call(channel, &message, MSG_NOSIGNAL) != (ssize_t)size) fail("the other process has gone"), stop();
        if (file) *file = control.file;
    }
};

constexpr u32 lanes = 64;

__global__ void scale(u32* data, u32 by) { data[threadIdx.x] = data[threadIdx.x] * 3 + by; }

SLOW inline void write_pattern(void* device, u32 seed) {
    u32 words[lanes];
    for (u32 i = 0; i < lanes; i++) words[i] = mix(seed + i);
    HIP_OK(hipMemcpy(device, words, sizeof words, hipMemcpyHostToDevice));
    HIP_OK(hipStreamSynchronize(nullptr));
}

// The pattern of `seed`, after `scale` has run on it with each of `steps`.
SLOW inline void expect_on_host(const u32* words, u32 seed, std::initializer_list<u32> steps = {}) {
    for (u32 i = 0; i < lanes; i++) {
        u32 wanted = mix(seed + i);
        for (u32 by : steps) wanted = wanted * 3 + by;
        check_element(words[i], wanted, "pattern", i);
    }
}

SLOW inline void expect_pattern(const void* device, u32 seed, std::initializer_list<u32> steps = {}) {
    u32 words[lanes];
    HIP_OK(hipMemcpy(words, device, sizeof words, hipMemcpyDeviceToHost));
    expect_on_host(words, seed, steps);
}

SLOW inline u32* new_pattern(u32 seed, size_t bytes = 4 * lanes) {
    u32* device;
    HIP_OK(hipMalloc(&device, bytes));
    write_pattern(device, seed);
    return device;
}

SLOW inline hipIpcMemHandle_t handle_of(void* device) {
    hipIpcMemHandle_t handle;
    HIP_OK(hipIpcGetMemHandle(&handle, device));
    return handle;
}

SLOW inline u32* opened(hipIpcMemHandle_t handle) {
    u32* device;
    HIP_OK(hipIpcOpenMemHandle((void**)&device, handle, hipIpcMemLazyEnablePeerAccess));
    return device;
}

SLOW inline void expect_refusal(hipError_t code, hipIpcMemHandle_t handle) {
    void* device = nullptr;
    HIP_GIVES(code, hipIpcOpenMemHandle(&device, handle, hipIpcMemLazyEnablePeerAccess));
    CHECK(!device);
}
