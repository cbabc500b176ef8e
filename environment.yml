# The compiler and libraries that every build of Skiff uses. build_backend/toolchain.py installs them.
channels: [conda-forge]
dependencies:
  - gxx_impl_linux-64=15.3
  - sysroot_linux-64=2.28
  - cmake=4.4
  - ninja=1.13
  - mold=2.40
  - ccache=4.14
  - patchelf=0.19
  - libarrow=25.0.0
  - libparquet=25.0.0
  - libgrpc=1.82.1
  - libprotobuf=7.35.1
  - libhwy=1.4
  - xxhash=0.8.3
  - fast_float=8.1
  - mimalloc=3.2
  - simdjson=4.6
  - pcre2=10.47
  - icu=78.3
  - openssl=3.6
  - zlib=1.3
  - zstd=1.5
  - snappy=1.2
  - cli11=2.7
  - gtest=1.17
