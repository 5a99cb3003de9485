/*
 * Pieces of plans and previews for a scene's `json` and `changes`. Each list of
 * members starts with a comma, or is empty.
 */
#ifndef TESTS_UNIT_KIT_CHANGES_H
#define TESTS_UNIT_KIT_CHANGES_H

#include "tests/unit/kit/scene.h"

#define CLUSTER "aws_eks_cluster"
#define TEMPLATE "aws_launch_template"

/* `own` is what every such resource has, and `unknown` a whole list. */
#define CREATED(type, name, own, after, unknown)                               \
    CHANGE(type, name, "'create'",                                             \
           "'after':{" own after "},'after_unknown':{" unknown "}")
#define CHANGED(actions, type, name, own, before, after, unknown)              \
    CHANGE(type, name, actions,                                                \
           "'before':{" own before "},'after':{" own after                     \
           "},'after_unknown':{" unknown "}")
#define KEPT(type, name, own, members)                                         \
    CHANGED("'no-op'", type, name, own, members, members, "")

#define SIZED(nodes)                                                           \
    "'scaling_config':[{'min_size':0,'desired_size':" #nodes ",'max_size':9}]"
#define WEB "'cluster_name':'prod','node_group_name':'web'," SIZED(2)

#define NEW_WEB(after, unknown) CREATED(EKS, "web", WEB, after, unknown)
#define UPDATED_WEB(before, after)                                             \
    CHANGED("'update'", EKS, "web", WEB, before, after, "")

#define AT(version) ",'version':'" version "'"
#define PROD(version) KEPT(CLUSTER, "prod", "'name':'prod'", AT(version))
#define NEW_PROD(after) CREATED(CLUSTER, "prod", "'name':'prod'", after, "")
#define UPGRADED_PROD(from, to)                                                \
    CHANGED("'update'", CLUSTER, "prod", "'name':'prod'", AT(from), AT(to), "")

/* A template whose latest version is 3, and the ways to name a template. */
#define LT_1 "'id':'lt-1','default_version':1"
#define KEPT_TEMPLATE(members)                                                 \
    KEPT(TEMPLATE, "web", LT_1, ",'latest_version':3" members)
#define NEW_TEMPLATE(name, after)                                              \
    CREATED(TEMPLATE, name, "'name':'" name "'", after, "'id':true")
#define USES(version)                                                          \
    ",'launch_template':[{'id':'lt-1','version':'" version "'}]"
#define USES_NEW ",'launch_template':[{}]"
#define NEW_ID "'launch_template':[{'id':true,'name':true,'version':true}]"

/* A plan with its configuration. `module` has the root module's members. */
#define PLAN(changes, module)                                                  \
    "{'format_version':'1.2','resource_changes':[" changes "],"                \
    "'configuration':{'root_module':{" module "}}}"
#define RESOURCES(list) "'resources':[" list "]"
#define BLOCK(type, name, expressions, more)                                   \
    "{'address':'" type "." name "','type':'" type                             \
    "','expressions':{" expressions "}" more "}"
#define REFERS(attribute, references)                                          \
    "'" attribute "':{'references':[" references "]}"
#define TO_PROD "'aws_eks_cluster.prod.name','aws_eks_cluster.prod'"
/* The block of a group whose code names its cluster without a reference. */
#define WEB_BLOCK(expressions, more)                                           \
    BLOCK(EKS, "web", "'cluster_name':{}" expressions, more)
#define WEB_IN_PROD                                                            \
    BLOCK(CLUSTER, "prod", "", "")                                             \
    "," BLOCK(EKS, "web", REFERS("cluster_name", TO_PROD), "")

#define LATER "'04da6b54-80e4-46f7-96ec-b56ff0331ba9'"
#define URN(type) "'urn:pulumi:dev::app::aws:" type "::it'"
#define P_CLUSTER URN("eks/cluster:Cluster")
#define P_GROUP URN("eks/nodeGroup:NodeGroup")
#define P_TEMPLATE URN("ec2/launchTemplate:LaunchTemplate")

#define PREVIEW(steps) "{'steps':[" steps "]}"
#define NEW_STEP(op, urn, inputs, dependencies)                                \
    "{'op':'" op "','urn':" urn ",'newState':{'inputs':{" inputs               \
    "},'dependencies':[" dependencies "]}}"
#define UPDATE_STEP(urn, old_inputs, outputs, inputs)                          \
    "{'op':'update','urn':" urn ",'oldState':{'inputs':{" old_inputs           \
    "},'outputs':{" outputs "}},"                                              \
    "'newState':{'inputs':{" inputs "}}}"
#define P_WEB                                                                  \
    "'clusterName':'prod','scalingConfig':{'minSize':0,'desiredSize':2,'"      \
    "maxSize':9}"

#endif
