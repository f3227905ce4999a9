#include "project/edit_rights.h"

#include "support.h"

namespace reckoner::project {
namespace {

class EditRights : public ::testing::Test {
protected:
    static constexpr std::string_view regional = R"yaml({kind: report, name: regional, label: Regional,
        from: {dataset: loans, as: l}, where: l.amount > 0,
        columns: [l.id, {name: zone, sql: "zone_of(l.branch)"}, {name: area, sql: "zone || '!'"}],
        access: {rows: "area in user.areas and l.day <= current_date"}})yaml";
    static constexpr std::string_view lending =
        R"yaml({kind: model, name: lending, from: leases, detail: false,
        dimensions: [{name: place, sql: "upper(branch)"}], access: {rows: "place = user.place"}})yaml";
    static constexpr std::string_view overview =
        R"yaml({kind: report, name: overview, label: All, from: loans, columns: [{name: size, sql: "band(amount)"}]})yaml";
    static constexpr std::string_view wellPaid = R"yaml({kind: report, name: well_paid, from: staff,
        columns: [id, {name: floor_pay, sql: "100"}], where: salary > floor_pay, access: {rows: "true"}})yaml";

    EditRights() {
        put(R"yaml(
- {kind: dataset, name: loans, path: x}
- {kind: dataset, name: leases, path: x}
- {kind: dataset, name: rates, path: x}
- {kind: dataset, name: people, path: x}
- {kind: dataset, name: audits, path: x, access: {view: {groups: [audit]}}}
- kind: dataset
  name: staff
  path: x
  fields: [{name: salary, id: "77"}]
  access:
    rows: is_mine(unit)
    columns:
      - {field: salary, hidden: true, except: {groups: [hr]}}
      - {field: phone, mask: {sql: blur(value)}}
- {kind: function, name: zone_of, parameters: [b], sql: head(b)}
- {kind: function, name: head, parameters: [b], sql: "left(b, 1)"}
- {kind: function, name: is_mine, parameters: [u], sql: u = 1}
- {kind: function, name: blur, parameters: [v], sql: "'*'"}
- {kind: function, name: band, parameters: [v], sql: v // 1000}
- {kind: function, name: twice, parameters: [v], sql: v * 2}
- {kind: function, name: insist, parameters: [v], sql: "coalesce(v, error('none'))"}
- {kind: report, name: doubled, from: rates, columns: [{name: d, sql: twice(rate)}]}
- {kind: report, name: findings, from: audits}
- {kind: model, name: audit_model, from: audits, dimensions: [id]}
- {kind: model, name: rate_model, from: rates, dimensions: [id]}
- {kind: dashboard, name: board, model: rate_model, tiles: [], access: {view: {roles: [viewer]}}}
)yaml");
        for (const std::string_view yaml : {regional, lending, overview, wellPaid}) {
            put(yaml);
        }
    }

    static catalog::ResourcePtr read(std::string_view yaml) {
        return catalog::readResources("a.yaml", std::string(yaml)).resources.at(0);
    }

    void put(std::string_view yaml) {
        for (const auto& resource : catalog::readResources("a.yaml", std::string(yaml)).resources) {
            inForce_[resource->key()] = resource;
        }
    }

    /// Why the change is refused, or "allowed".
    std::string verdict(const catalog::Resource* before, const catalog::Resource* after) {
        try {
            requireMayChange(user_, before, after, inForce_, std::vector<std::string>{"people"}, outOfForce_);
            return "allowed";
        } catch (const UnknownName& unknown) {
            return unknown.problem.message;
        } catch (const Error& error) {
            EXPECT_EQ(error.fault(), Fault::Forbidden);
            return error.what();
        }
    }

    std::string publish(std::string_view yaml) {
        const catalog::ResourcePtr after = read(yaml);
        const auto before = inForce_.find(after->key());
        return verdict(before == inForce_.end() ? nullptr : before->second.get(), after.get());
    }

    std::string edit(std::string_view yaml, std::string_view from, std::string_view to) {
        std::string changed(yaml);
        return publish(changed.replace(changed.find(from), from.size(), to));
    }

    std::string define(std::string_view name) {
        return publish(std::format("{{kind: function, name: '{}', parameters: [a], sql: a}}", name));
    }

    std::string onStaff(std::string_view kind, std::string_view keys) {
        return publish(
            std::format("{{kind: {}, name: new, from: {{dataset: staff, as: s}}, {}}}", kind, keys));
    }

    const catalog::Resource& named(catalog::ResourceKind kind, const std::string& name) {
        return *inForce_.at({.kind = kind, .name = name});
    }

    identity::Principal user_{.name = "ed", .role = identity::Role::Editor};
    catalog::Resources inForce_;
    std::vector<catalog::ResourcePtr> outOfForce_;
};

using catalog::ResourceKind;
using ::testing::HasSubstr;

TEST_F(EditRights, FollowTheRole) {
    constexpr std::string_view dataset = "{kind: dataset, name: again, path: x}";
    constexpr std::string_view report = "{kind: report, name: new, from: rates}";
    EXPECT_EQ(publish(report), "allowed");
    EXPECT_THAT(publish(dataset), HasSubstr("only an admin"));
    user_.role = identity::Role::Viewer;
    EXPECT_THAT(publish(report), HasSubstr("only an editor"));
    user_.role = identity::Role::Admin;
    EXPECT_EQ(publish(dataset), "allowed");
    EXPECT_EQ(edit(regional, "area in user.areas", "true"), "allowed");
}

TEST_F(EditRights, LeaveAccessToAdmins) {
    EXPECT_THAT(edit(regional, "area in user.areas", "true"), HasSubstr("`access`"));
    EXPECT_THAT(edit(regional, "access:", "acess:"), HasSubstr("`access`"));
    EXPECT_THAT(edit(regional, "name: regional", "name: copy"), HasSubstr("`access`"));
    EXPECT_THAT(verdict(read(regional).get(), nullptr), HasSubstr("archive"));
    EXPECT_EQ(verdict(&named(ResourceKind::Report, "doubled"), nullptr), "allowed");
}

TEST_F(EditRights, AllowWhatAPolicyDoesNotRestOn) {
    EXPECT_EQ(edit(regional, "l.id,", "l.id, l.amount, {name: more, sql: twice(l.amount)},"), "allowed");
    EXPECT_EQ(edit(regional, "l.amount > 0", "l.amount > 5"), "allowed");
    EXPECT_EQ(edit(lending, "dimensions: [", "dimensions: [day, "), "allowed");
}

TEST_F(EditRights, KeepWhatAPolicyRestsOn) {
    EXPECT_THAT(edit(regional, "dataset: loans", "dataset: rates"), HasSubstr("`from`"));
    EXPECT_THAT(edit(regional, "as: l", "as: m"), HasSubstr("aliases"));
    EXPECT_THAT(edit(regional, "where:", "joins: [{dataset: rates, condition: 'true'}], where:"),
                HasSubstr("`joins`"));
    EXPECT_THAT(edit(regional, "zone || '!'", "'E!'"), HasSubstr("\"area\""));
    EXPECT_THAT(edit(regional, "zone_of(l.branch)", "'E'"), HasSubstr("\"zone\""));
    EXPECT_THAT(edit(regional, "l.id,", "{name: CURRENT_DATE, sql: l.day},"), HasSubstr("current_date"));
    EXPECT_THAT(edit(lending, "upper(branch)", "'E'"), HasSubstr("\"place\""));
    EXPECT_THAT(edit(lending, "detail: false", "detail: true"), HasSubstr("`detail`"));
    EXPECT_THAT(edit(wellPaid, "\"100\"", "\"200\""), HasSubstr("floor_pay"));
    EXPECT_THAT(edit(wellPaid, "salary > floor_pay", "true"), HasSubstr("`where`"));
}

TEST_F(EditRights, KeepFunctionsThatAccessRestsOn) {
    for (const char* name : {"zone_of", "head", "HEAD", "is_mine", "blur", "band"}) {
        EXPECT_THAT(define(name), HasSubstr("calls it")) << name;
    }
    for (const char* name : {"left", "Contains", "list_value", "sum", "today", "+"}) {
        EXPECT_THAT(define(name), HasSubstr("built-in")) << name;
    }
    EXPECT_THAT(verdict(&named(ResourceKind::Function, "head"), nullptr), HasSubstr("calls it"));
    EXPECT_EQ(define("twice"), "allowed");
    EXPECT_EQ(define("fresh"), "allowed");
}

TEST_F(EditRights, CloseWhatProtectedResourcesRead) {
    constexpr std::string_view copy = "{kind: report, name: new, from: loans}";
    EXPECT_THAT(publish(copy), HasSubstr("\"loans\" is closed"));
    EXPECT_THAT(publish("{kind: model, name: new, from: people}"), HasSubstr("closed"));
    EXPECT_THAT(
        publish("{kind: report, name: doubled, from: rates, joins: [{dataset: loans, condition: 'true'}]}"),
        HasSubstr("closed"));
    EXPECT_THAT(edit(overview, "band(amount)", "amount"), HasSubstr("closed"));
    EXPECT_EQ(edit(overview, "label: All", "label: Everything"), "allowed");

    put("{kind: report, name: masked, from: loans, access: {columns: [{field: amount, hidden: true}]}}");
    EXPECT_THAT(edit(regional, "l.id,", "l.id, l.amount,"), HasSubstr("closed"));
    put("{kind: dataset, name: loans, path: x, access: {rows: 'true'}}");
    EXPECT_EQ(publish(copy), "allowed");
}

TEST_F(EditRights, CloseWhatAnotherPolicyGuardsToo) {
    put("{kind: report, name: narrow, from: loans, access: {rows: 'branch = user.branch'}}");
    EXPECT_THAT(edit(regional, "l.id,", "l.id, l.amount,"), HasSubstr("closed"));
}

TEST_F(EditRights, NeedGrants) {
    EXPECT_THAT(publish("{kind: report, name: new, from: audits}"), "unknown dataset \"audits\"");
    EXPECT_THAT(publish("{kind: report, name: findings, from: rates}"), HasSubstr("not granted"));
    EXPECT_THAT(publish("{kind: dashboard, name: new, model: audit_model}"),
                ::testing::StartsWith("unknown model"));
    EXPECT_THAT(publish("{kind: model, name: rate_model, from: rates, dimensions: [rate]}"),
                HasSubstr("granted dashboard"));
    EXPECT_THAT(publish("{kind: dashboard, name: board, model: lending, access: {view: {roles: [viewer]}}}"),
                HasSubstr("with grants"));
    user_.attributes["groups"] = {"audit"};
    EXPECT_EQ(publish("{kind: report, name: new, from: audits}"), "allowed");
}

TEST_F(EditRights, RefuseNewUsesOfHiddenAndMaskedColumns) {
    for (const char* keys :
         {"columns: [{name: x, sql: SALARY}]", "columns: [{name: x, sql: s.phone.upper()}]",
          "criteriaFields: [{name: x, sql: twice(s.salary)}]", "where: s.salary > 1", "orderBy: [s.phone]",
          "columns: [salary], orderBy: ['77']",
          "joins: [{dataset: rates, condition: rates.rate = salary}]"}) {
        EXPECT_THAT(onStaff("report", keys), HasSubstr("hidden or masked")) << keys;
    }
    for (const char* keys : {"measures: [{name: m, sql: 'count(*) filter (salary > 1)'}]",
                             "detail: [{name: x, sql: phone}]", "dimensions: [salary], time: salary"}) {
        EXPECT_THAT(onStaff("model", keys), HasSubstr("hidden or masked")) << keys;
    }
    EXPECT_EQ(onStaff("report", "columns: [s.phone], joins: [{dataset: rates, condition: rates.phone = id}]"),
              "allowed");
    user_.attributes["groups"] = {"hr"};
    EXPECT_EQ(onStaff("report", "where: s.salary > 1"), "allowed");
}

TEST_F(EditRights, RefuseErrorCalls) {
    EXPECT_THAT(onStaff("report", "where: \"id = 1 or ERROR(name)\""), HasSubstr("error()"));
    EXPECT_THAT(onStaff("report", "where: insist(id) = 1"), HasSubstr("error()"));
    EXPECT_THAT(publish("{kind: function, name: f, parameters: [a], sql: a.error()}"), HasSubstr("error()"));
}

TEST_F(EditRights, ShowDocumentsOnlyOfWhatIsGranted) {
    EXPECT_TRUE(mayReadDocuments(user_, named(ResourceKind::Report, "regional"), inForce_));
    EXPECT_FALSE(mayReadDocuments(user_, named(ResourceKind::Report, "findings"), inForce_));
    EXPECT_FALSE(mayReadDocuments(user_, *read("{kind: report, name: findings, from: rates}"), inForce_));
    EXPECT_FALSE(mayReadDocuments(user_, named(ResourceKind::Dataset, "rates"), inForce_));
    user_.role = identity::Role::Viewer;
    EXPECT_FALSE(mayReadDocuments(user_, named(ResourceKind::Report, "doubled"), inForce_));
}

}  // namespace
}  // namespace reckoner::project
