#pragma once
#include <string>

// Our libraries look for their files in the folder that they were built in, which a user's machine lacks.
namespace skiff {
/// A path relative to the folder that holds them.
std::string beside_libraries(const std::string& path);
/// The file of trusted certificates: SSL_CERT_FILE, else the system's, else the one that is shipped.
const std::string& certificate_file();
}  // namespace skiff
