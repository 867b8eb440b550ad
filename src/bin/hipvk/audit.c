// libhipvk-audit.so: sends each request for libamdhip64, libhiprtc or libhsa-runtime64 to the library beside it.
//
// `hipvk run` names it in LD_AUDIT, so the loader asks it before it looks at an RPATH or opens an absolute path.
// It uses no C library, because the loader would load a second copy of that for it alone.

#include <stddef.h>
#include <stdint.h>

#define EXPORT __attribute__((visibility("default")))

// From the loader's auditing interface, rtld-audit(7).
enum { AUDIT_VERSION = 1, LA_SER_ORIG = 1 };
enum { SYS_READLINK = 89, PATH_BYTES = 4096, FOLDER_BYTES = 256, MOST_DIGITS = 3, HASH_DIGITS = 8 };

// Our folder, and then the latest answer. The loader calls under its lock, and copies the answer.
static char answer[FOLDER_BYTES + 32];
static char *answer_name;

static const char *after(const char *text, const char *prefix) {
    while (*prefix)
        if (*text++ != *prefix++) return NULL;
    return text;
}

static char *append(char *to, const char *text) {
    while ((*to = *text++)) to++;
    return to;
}

static int is_digit(char letter) { return letter >= '0' && letter <= '9'; }

static const char *file_name(const char *path) {
    for (const char *at = path; *at; at++)
        if (*at == '/') path = at + 1;
    return path;
}

// What follows `STEM.so` in a path's file name, if that is its name. Python wheels rename it to `STEM-1a2b3c4d.so`.
static const char *version_of(const char *path, const char *stem) {
    const char *rest = after(file_name(path), stem);
    if (rest && *rest == '-')
        for (int digit = (rest++, 0); digit < HASH_DIGITS; digit++, rest++)
            if (!is_digit(*rest) && (*rest < 'a' || *rest > 'f')) return NULL;
    rest = rest ? after(rest, ".so") : NULL;
    return rest && (!*rest || (rest[0] == '.' && is_digit(rest[1]))) ? rest : NULL;
}

// A path with no version is mostly a link to one that has it.
static const char *linked_version(const char *path, const char *stem) {
    static char target[PATH_BYTES];
    long length = SYS_READLINK;
    __asm__ volatile("syscall" : "+a"(length) : "D"(path), "S"(target), "d"(sizeof target - 1) : "rcx", "r11", "memory");
    target[length < 0 ? 0 : length] = 0;
    const char *version = version_of(target, stem);
    return version ? version : "";
}

static char *redirect(const char *path, const char *stem) {
    const char *version = version_of(path, stem);
    if (!version) return NULL;
    if (!*version && file_name(path) != path) version = linked_version(path, stem);
    char *end = append(append(answer_name, stem), ".so");
    // The major alone: `.6` of `.6.2.60202`.
    for (int at = 0; *version && at <= MOST_DIGITS && (at == 0 || is_digit(version[at])); at++) *end++ = version[at];
    *end = 0;
    return answer;
}

// Finds our folder in the list that named us.
__attribute__((constructor)) static void start(int count, char **arguments, char **environment) {
    (void)count, (void)arguments;
    for (; *environment; environment++) {
        const char *entry = after(*environment, "LD_AUDIT=");
        for (const char *at = entry; at && *at; at++) {
            const char *end = after(at, "/libhipvk-audit.so");
            if (*at == ':') entry = at + 1;
            if (!end || (*end && *end != ':') || at - entry >= FOLDER_BYTES) continue;
            for (answer_name = answer; entry <= at;) *answer_name++ = *entry++;
            return;
        }
    }
}

EXPORT unsigned la_version(unsigned version) { return version && answer_name ? AUDIT_VERSION : 0; }

EXPORT char *la_objsearch(const char *name, uintptr_t *requester, unsigned flag) {
    (void)requester;
    char *ours = NULL;
    if (flag != LA_SER_ORIG) return (char *)name;
    if (!(ours = redirect(name, "libamdhip64")) && !(ours = redirect(name, "libhiprtc")))
        ours = redirect(name, "libhsa-runtime64");
    return ours ? ours : (char *)name;
}
