// btDbvtBroadphase behind a C interface. A box is six floats: its lowest corner, then its highest.
#include <BulletCollision/BroadphaseCollision/btDbvtBroadphase.h>

#include <cstdint>
#include <vector>

struct Bridge {
    btDbvtBroadphase broadphase;
    std::vector<btBroadphaseProxy*> proxies;
};

static btVector3 Corner(const float* xyz) { return btVector3(xyz[0], xyz[1], xyz[2]); }

static uint32_t IdOf(const btBroadphaseProxy* proxy) {
    return static_cast<uint32_t>(reinterpret_cast<uintptr_t>(proxy->m_clientObject));
}

extern "C" Bridge* bullet_create(const float* boxes, size_t count, float margin, bool deferred) {
    gDbvtMargin = margin;
    Bridge* bridge = new Bridge;
    bridge->broadphase.m_deferedcollide = deferred;
    bridge->broadphase.setVelocityPrediction(0);
    for (size_t id = 0; id < count; id++) {
        const float* box = boxes + 6 * id;
        void* user_data = reinterpret_cast<void*>(id);
        bridge->proxies.push_back(
            bridge->broadphase.createProxy(Corner(box), Corner(box + 3), 0, user_data, 1, 1, nullptr));
    }
    bridge->broadphase.optimize();
    bridge->broadphase.calculateOverlappingPairs(nullptr);
    return bridge;
}

extern "C" void bullet_step(Bridge* bridge, const float* boxes, size_t count) {
    for (size_t id = 0; id < count; id++) {
        bridge->broadphase.setAabb(bridge->proxies[id], Corner(boxes + 6 * id), Corner(boxes + 6 * id + 3), nullptr);
    }
    bridge->broadphase.calculateOverlappingPairs(nullptr);
}

// Writes as many of the pairs as fit, and returns the number of all of them.
extern "C" size_t bullet_pairs(Bridge* bridge, uint32_t* ids, size_t room) {
    const btBroadphasePairArray& pairs = bridge->broadphase.getOverlappingPairCache()->getOverlappingPairArray();
    for (int i = 0; i < pairs.size() && static_cast<size_t>(i) < room; i++) {
        ids[2 * i] = IdOf(pairs[i].m_pProxy0);
        ids[2 * i + 1] = IdOf(pairs[i].m_pProxy1);
    }
    return static_cast<size_t>(pairs.size());
}

extern "C" void bullet_destroy(Bridge* bridge) {
    // destroyProxy would search all pairs for each proxy.
    for (btBroadphaseProxy* proxy : bridge->proxies) btAlignedFree(proxy);
    delete bridge;
}
