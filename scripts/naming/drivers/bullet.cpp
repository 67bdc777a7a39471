// Moves boxes and spheres through each other with Bullet, lists their contacts, and casts a ray.
#include <cstdio>

#include "btBulletCollisionCommon.h"

static void show_contacts(btDispatcher *dispatcher) {
    for (int i = 0; i < dispatcher->getNumManifolds(); i++) {
        const btPersistentManifold *manifold = dispatcher->getManifoldByIndexInternal(i);
        for (int j = 0; j < manifold->getNumContacts(); j++)
            std::printf("%d: %.2f\n", manifold->getBody0()->getUserIndex(), manifold->getContactPoint(j).getDistance());
    }
}

int main() {
    btDefaultCollisionConstructionInfo sizes;
    sizes.m_defaultMaxPersistentManifoldPoolSize = sizes.m_defaultMaxCollisionAlgorithmPoolSize = 64;
    btDefaultCollisionConfiguration configuration(sizes);
    btCollisionDispatcher dispatcher(&configuration);
    auto *broadphase = new btDbvtBroadphase;
    auto *world = new btCollisionWorld(&dispatcher, broadphase, &configuration);
    btCollisionShape *shapes[] = {new btBoxShape({1, 1, 1}), new btSphereShape(1)};
    for (int i = 0; i < 6; i++) {
        auto *object = new btCollisionObject;
        object->setCollisionShape(shapes[i / 2 % 2]);
        object->setUserIndex(i);
        object->getWorldTransform().setOrigin({1.7f * i, 0.1f * i, 0});
        world->addCollisionObject(object);
    }
    for (int step = 0; step < 4; step++) {
        world->getCollisionObjectArray()[0]->getWorldTransform().getOrigin() += {1.5f, 0, 0};
        world->performDiscreteCollisionDetection();
        show_contacts(&dispatcher);
    }
    const btVector3 from(4, 9, 0), to(4, -9, 0);
    btCollisionWorld::ClosestRayResultCallback hit(from, to);
    world->rayTest(from, to, hit);
    std::printf("%.2f\n", hit.m_closestHitFraction);
    delete world;
    delete broadphase;
}
