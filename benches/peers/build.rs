//! Compiles the bridge to Bullet, and sets `cfg(bullet)`, if Bullet is installed.

const BRIDGE: &str = "src/bin/broadphase/bullet.cpp";

fn main() {
    println!("cargo::rustc-check-cfg=cfg(bullet)");
    let Ok(bullet) = pkg_config::Config::new().cargo_metadata(false).probe("bullet") else {
        // A file that never exists makes Cargo look again next time.
        return println!("cargo::rerun-if-changed=bullet-is-missing");
    };
    println!("cargo::rerun-if-changed={BRIDGE}");
    println!("cargo::rustc-cfg=bullet");
    let mut build = cc::Build::new();
    for path in &bullet.include_paths {
        build.flag("-isystem").flag(path);
    }
    build.cpp(true).std("c++11").warnings_into_errors(true).file(BRIDGE).compile("bullet_bridge");
    for path in &bullet.link_paths {
        println!("cargo::rustc-link-search=native={}", path.display());
    }
    println!("cargo::rustc-link-lib=BulletCollision");
    println!("cargo::rustc-link-lib=LinearMath");
}
