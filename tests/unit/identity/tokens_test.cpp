#include "identity/tokens.h"

#include "identity/jwt.h"
#include "support.h"

namespace reckoner::identity {
namespace {

using namespace std::chrono_literals;

/// `command` and `server` share nothing but the folder, as two processes would.
class TokensTest : public ::testing::Test {
protected:
    void expectRefused(const std::string& token, const std::string& reason,
                       Fault fault = Fault::Unauthenticated) {
        EXPECT_THAT([&] { server.verify(token); }, failsWith(fault, reason)) << token;
    }

    /// A token that the server has already accepted once.
    std::string tokenInUse(const std::string& name) {
        std::string token = command.issue({.name = name}, 1h);
        EXPECT_EQ(server.verify(token)->name, name);
        return token;
    }

    ScratchFolder folder = testFolder();
    fs::path state = folder.path() / "state";
    fs::path keyPath = state / "token-key.json";
    Tokens command{state};
    Tokens server{state};
};

TEST(Jwt, AgreesWithAnotherImplementation) {
    // Both were signed by Python's hmac module, with SHA-256; the second has "none" as its `alg`.
    const std::string token =
        "eyJhbGciOiJIUzI1NiIsInR5cCI6IkpXVCJ9.eyJzdWIiOiJhIn0.1YNMaPyC6Rq9KClxRJou-zDNgzLHDpyCYZfpxQLRpsc";
    const std::string otherAlgorithm =
        "eyJhbGciOiJub25lIn0.eyJzdWIiOiJhIn0.BIACuWw_33hIR2dTjB0krAHnntV2sq9673j-HxW0Rc4";
    EXPECT_EQ(signJwt({{"sub", "a"}}, "key"), token);
    EXPECT_EQ(verifiedClaims(token, "key").value().at("sub"), "a");
    EXPECT_FALSE(verifiedClaims(token, "other key").has_value());
    EXPECT_FALSE(verifiedClaims(otherAlgorithm, "key").has_value());
}

TEST(Roles, HaveNames) {
    EXPECT_EQ(roleName(Role::Editor), "editor");
    EXPECT_EQ(roleNamed("Admin"), Role::Admin);
    EXPECT_EQ(roleNamed("root"), std::nullopt);
}

TEST_F(TokensTest, CarryThePrincipalToAnotherProcess) {
    expectRefused("a.b.c", "malformed");
    const Principal sent{
        .name = "审计", .role = Role::Editor, .attributes = {{"regions", {"East", "North-East"}}}};
    const auto received = server.verify(command.issue(sent, 1h));
    EXPECT_EQ(received->name, sent.name);
    EXPECT_EQ(received->role, sent.role);
    EXPECT_EQ(received->attributes, sent.attributes);
    EXPECT_EQ(fs::status(keyPath).permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(TokensTest, AnyChangedCharacterIsRefused) {
    const std::string token = tokenInUse("a");
    for (size_t i = 0; i < token.size(); ++i) {
        std::string changed = token;
        changed[i] = changed[i] == 'A' ? 'B' : 'A';
        expectRefused(changed, "malformed");
        expectRefused(token.substr(0, i), "malformed");
    }
}

TEST_F(TokensTest, ExpireEvenWhenRemembered) {
    const std::string token = command.issue({}, 1s);
    server.verify(token);
    std::this_thread::sleep_for(2s);
    expectRefused(token, "expired at 2");
}

TEST_F(TokensTest, ARevocationBindsTheNextRequest) {
    const std::string revoked = tokenInUse("a");
    const std::string kept = tokenInUse("a");
    command.revoke(revoked);
    expectRefused(revoked, "revoked");
    EXPECT_EQ(server.verify(kept)->name, "a");
    EXPECT_THAT([&] { command.revoke("nonsense"); }, failsWith(Fault::Unauthenticated));
}

TEST_F(TokensTest, RevokingAUserVoidsOnlyTheirEarlierTokens) {
    const std::string other = tokenInUse("b");
    for (int round = 0; round < 3; ++round) {
        const std::string earlier = tokenInUse("a");
        command.revokeUser("a");
        expectRefused(earlier, "revoked");
    }
    EXPECT_EQ(server.verify(other)->name, "b");
}

TEST_F(TokensTest, DeletingTheKeyVoidsThemAll) {
    const std::string token = tokenInUse("a");
    fs::remove(keyPath);
    expectRefused(token, "current key");
    tokenInUse("a");
    expectRefused(token, "current key");
}

TEST_F(TokensTest, ADamagedFileFailsClosed) {
    const std::string token = tokenInUse("a");
    const std::string whole = readFile(keyPath);
    Json newer = Json::parse(whole);
    newer["version"] = 2;
    Json partial = Json::parse(whole);
    partial.erase("revokedTokens");
    for (const std::string& content : {std::string(), whole.substr(0, 70), newer.dump(), partial.dump()}) {
        writeFileAtomically(keyPath, content);
        expectRefused(token, "token-key.json", Fault::Unavailable);
        EXPECT_THAT([&] { command.revokeUser("a"); }, failsWith(Fault::Unavailable));
        EXPECT_EQ(readFile(keyPath), content);
    }
}

TEST_F(TokensTest, RacingProcessesShareOneKeyAndLoseNoRevocation) {
    std::vector<std::pair<std::string, std::string>> tokens(8);
    std::vector<std::jthread> racers;
    racers.reserve(tokens.size());
    for (auto& pair : tokens) {
        racers.emplace_back([&] {
            Tokens own(state);
            pair = {own.issue({.name = "kept"}, 1h), own.issue({}, 1h)};
            own.revoke(pair.second);
        });
    }
    racers.clear();
    for (const auto& [kept, revoked] : tokens) {
        EXPECT_EQ(server.verify(kept)->name, "kept");
        expectRefused(revoked, "revoked");
    }
}

TEST_F(TokensTest, RefuseWhatATokenCannotCarry) {
    EXPECT_THAT([&] { command.issue({}, 0s); }, failsWith(Fault::InvalidRequest, "lifetime"));
    EXPECT_THAT([&] { command.issue({.attributes = {{"city", {"\xB1\xB1"}}}}, 1h); },
                failsWith(Fault::InvalidRequest, "city"));
    EXPECT_THAT([&] { command.issue({.name = std::string(Tokens::mostBytes, 'x')}, 1h); },
                failsWith(Fault::TooLarge));
}

}  // namespace
}  // namespace reckoner::identity
