// The only process that loads TensorFlow. It answers requests on a socket until the other end closes.
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <thread>

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include "app/worker/session.h"

namespace rs::worker {
namespace {

/// Skips TensorFlow's destructors, which may wait for a model that hangs.
[[noreturn]] void leave() {
  std::_Exit(0);
}

/// The socket closes however the parent ends. PR_SET_PDEATHSIG would fire as soon as the thread that started us ended.
void leaveWithParent() {
  pollfd socket{.fd = protocol::kSocket, .events = POLLRDHUP};
  while (poll(&socket, 1, -1) < 0 && errno == EINTR) {
  }
  leave();
}

/// Repeats `move(offset)`, a send or receive, until `size` bytes have gone.
template <class Move>
void moveAll(std::size_t size, Move move) {
  for (std::size_t done = 0; done < size;) {
    const ssize_t moved = move(done);
    if (moved < 0 && errno == EINTR) continue;
    if (moved <= 0) leave();
    done += static_cast<std::size_t>(moved);
  }
}

void receiveBytes(std::string& bytes, std::size_t size) {
  bytes.resize(size);
  moveAll(size, [&](std::size_t at) { return recv(protocol::kSocket, bytes.data() + at, size - at, MSG_WAITALL); });
}

void sendBytes(Bytes bytes) {
  moveAll(bytes.size(),
          [&](std::size_t at) { return send(protocol::kSocket, bytes.data() + at, bytes.size() - at, MSG_NOSIGNAL); });
}

template <class Value>
Value takeNext(Bytes& request) {
  Value value{};
  if (!protocol::take(request, value)) throw BadRequest("the worker got a malformed request");
  return value;
}

protocol::Reply answer(Bytes request, std::optional<Session>& session) {
  const auto kind = takeNext<protocol::Kind>(request);
  if (kind == protocol::Kind::Start) {
    const auto start = takeNext<protocol::Start>(request);
    if (start.version != protocol::kVersion) throw BadRequest("the worker belongs to another version of recordscope");
    session.emplace(start.library);
    return {};
  }
  if (!session) throw BadRequest("TensorFlow is not loaded");
  if (kind == protocol::Kind::AddOps) return session->addOps(takeNext<std::string>(request));
  if (kind == protocol::Kind::ListOps) return session->listOps();
  if (kind == protocol::Kind::Import) return session->importGraph(takeNext<std::string>(request));
  if (kind == protocol::Kind::Load) return session->load(takeNext<protocol::Load>(request));
  return session->run(takeNext<std::vector<protocol::Run>>(request));
}

[[noreturn]] void serve() {
  std::optional<Session> session;
  for (std::string request;;) {
    receiveBytes(request, sizeof(std::uint64_t));
    receiveBytes(request, load<std::uint64_t>(request.data()));
    try {
      sendBytes(protocol::encode(answer(request, session)));
    } catch (const BadRequest& error) {
      sendBytes(protocol::encode(protocol::Reply{.code = protocol::kBadRequest, .message = error.what()}));
    }
  }
}

}  // namespace
}  // namespace rs::worker

int main() {
  struct stat file{};
  if (fstat(rs::protocol::kSocket, &file) != 0 || !S_ISSOCK(file.st_mode)) {
    std::fputs("recordscope-worker is started by recordscope, not by hand\n", stderr);
    return 2;
  }
  fcntl(rs::protocol::kSocket, F_SETFD, FD_CLOEXEC);
  std::thread(rs::worker::leaveWithParent).detach();
  rs::worker::serve();
}
