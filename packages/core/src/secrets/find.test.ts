import { expect, test } from "vitest";
import { findSecrets } from "./find.ts";
import { createRedactor } from "./redactor.ts";

const isHidden = (name, value, declared = {}) => {
  const env = { [name]: value };
  return createRedactor(env, findSecrets(env, declared)).redact(value) !== value;
};

test.each([
  ["SONAR_PROJECT_KEY", "acme-billing"],
  ["SONAR_PROJECT_KEY", "acme-corp_billing-service-backend"],
  ["S3_KEY", "exports/q1.csv"],
  ["S3_KEY", "exports/550e8400e29b41d4a716446655440000.csv"],
  ["S3_KEY", "QuarterlyReport2026Final"],
  ["JIRA_KEY", "PROJ-12345"],
  ["SORT_KEY", "created_at"],
  ["CACHE_KEY", "linux-node-3f2a9c1d8e7b6a5f4c3d2e1f"],
  ["SECRET_NAME", "prod/db-credentials"],
  ["TLS_SECRET", "my-tls-secret"],
  ["GITHUB_HEAD_REF", "sk-learn-upgrade-to-1-5-2"],
  ["DATABASE_URL", "postgres://app_test:app_test@localhost/app_test"],
  ["GPG_KEY", "A035C8C19219BA821ECEA86B64E628F8D684696D"],
  ["KMS_KEY_ID", "550e8400-e29b-41d4-a716-446655440000"],
  ["SONAR_PROJECT_KEY", "acme_billing_AYx3k9QpLm2Zr7TbV0cd"],
  ["EOS_TOKEN", "<|endoftext|>"],
  ["RENDER_PASS", "shadow-map"],
  ["TESTS_PASS", "123/124"],
  ["PAGE_TOKEN", "next-page"],
  ["PASSWORD_HASHER", "argon2id"],
  ["DB_PASSWORD_FILE", "/run/secrets/db"],
  ["POSTGRES_PASSWORD", "postgres"],
  ["DATABASE_URL", "postgres://postgres:postgres@localhost/app"],
  ["GOOGLE_APPLICATION_CREDENTIALS", "/home/me/keys/service.json"],
  ["GITHUB_REPOSITORY", "octo-org/hello-world2"],
  ["GITHUB_SHA", "3f2a9c1d8e7b6a5f4c3d2e1f0a9b8c7d6e5f4a3b"],
  ["API_URL", "https://api.example.com/v1"],
  ["OPENAI_API_KEY", "sk-no-key-required"],
])("%s=%s is ordinary, even where a spec refers to it", (name, value) => {
  expect(isHidden(name, value, { referredTo: [name] })).toBe(false);
});

test.each([
  ["ANYTHING", "sk-proj-4fT9x2LqZ8"],
  ["GH", "ghp_abcdefghijklmnopqrstuvwxyz"],
  ["PUBLIC_REPO_TOKEN", "ghp_abcdefghijklmnopqrstuvwxyz"],
  ["DB_PASSWORD_READONLY", "Tr0ub4dor&3x"],
  ["ENCRYPTION_KEY", "k8$Lp!2xQ#9zR@4m"],
  ["DB_PASSWORD", "hunter2"],
  ["SSHPASS", "s5h!Passw0rd"],
  ["JWT_SECRET", "super-secret-jwt-key"],
  ["DATABASE_URL", "jdbc:postgresql://db/app?user=a&password=Hq7zzP0w3r"],
  ["ConnectionStrings__Default", "Server=db;User Id=sa;Password=Hq7!zzP0w3r;"],
  ["STORAGE", "AccountName=a;AccountKey=a1B2c3D4e5F6g7H8i9/x==;EndpointSuffix=core"],
  ["DOCKER_AUTH_CONFIG", '{"auths":{"r":{"auth":"dXNlcjpwYXNzd29yZDEyMzQ1Ng=="}}}'],
  ["DB_PASSWORD_PROD", "correct horse"],
  ["PGPASSWORD", "48151623"],
  ["DATABASE_URL", "postgres://app:s3cr3t-pw@db/main"],
  ["AWS_SECRET_ACCESS_KEY", "/JalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY"],
  ["JWT_SECRET", "correct-horse-battery-staple"],
  ["API_TOKEN", "v4lue+1+zz"],
  ["LICENCE_KEY", "550e8400-e29b-41d4-a716-446655440000"],
  ["SERVICE_KEY", "key-0123456789abcdef"],
  ["SLACK_WEBHOOK", "https://hooks.example.com/T01/a1B2c3D4e5F6g7H8i9"],
])("%s=%s is a secret", (name, value) => {
  expect(isHidden(name, value)).toBe(true);
});

test("a random value under any name is a secret once a spec refers to it", () => {
  expect(isHidden("DEPLOY", "a1B2c3D4e5F6g7H8i9")).toBe(false);
  expect(isHidden("DEPLOY", "a1B2c3D4e5F6g7H8i9", { referredTo: ["DEPLOY"] })).toBe(true);
});

test.each([
  ["office-key", true],
  ["ollama", false],
  ["not-needed", false],
  ["lm-studio", false],
])("whether a provider's key %s is hidden: %s", (key, hidden) => {
  expect(isHidden("OFFICE", key, { keys: [["its key", key]] })).toBe(hidden);
});

test("a listed variable is a secret whatever it holds, unless that is too short to hide", () => {
  expect(isHidden("CODENAME", "osprey", { listed: ["CODENAME"] })).toBe(true);
  expect(() => findSecrets({ PIN: "12" }, { listed: ["PIN"] })).toThrow("too short to hide");
});
